/* Bytes moved: in each direction, and for each buffer and place in the program. */
#pragma once

#include "model/model.h"
#include "model/site.h"
#include "report/histogram.h"

extern const char *const direction_names[DIRECTIONS];

struct direction_total {
    uint64_t count, bytes;
    /* What a bandwidth can be based on: commands timed on the device, or else blocking calls. */
    uint64_t timed_bytes, timed_ns, blocking_bytes, blocking_ns;
};

/* Buffers with higher numbers, which a loop is likely to have made, share their rows. */
enum { BUFFERS_NAMED = 256 };

struct transfer_total {
    enum direction direction;
    const char *call;
    struct site site;
    uint32_t
        buffer; /* its number; 0 for shared memory, and past BUFFERS_NAMED for any of the rest */
    uint64_t count, bytes;
    struct histogram device; /* of those that were timed */
    struct histogram calls;  /* of those that had no kernel to wait for */
};

/* Starts zeroed. */
struct traffic {
    struct direction_total directions[DIRECTIONS];
    VECTOR(struct transfer_total) all;
    struct map index;
    struct map by_caller; /* free it for each process */
};

struct transfer {
    uint32_t row;
    enum direction direction;
    uint64_t bytes;
    const struct model_object *memory; /* NULL for shared memory */
    bool is_blocking;
};

/* For a transfer that succeeded, or the creation of a buffer with contents. */
struct transfer traffic_take(struct traffic *traffic, struct model *model,
                             const struct open_call *open, bool waited_for_kernel);
void traffic_take_time(struct traffic *traffic, uint32_t row, const struct span *span);
/* Sorts the rows, those with the most bytes first. */
void traffic_settle(struct traffic *traffic);
void traffic_free(struct traffic *traffic);

/* The better of a row's two measures, and from that the time of all its transfers; 0 if none. */
const struct histogram *transfer_times(const struct transfer_total *transfer);
uint64_t transfer_time(const struct transfer_total *transfer);
/* "mem#3". Kept. */
const char *transfer_buffer_text(const struct transfer_total *transfer);
/* Bytes a second, or 0 if nothing was timed. */
uint64_t direction_bandwidth(const struct direction_total *direction);
