/* Time and counts for each call, kernel, direction, device and rank. Processes must come one after
 * another, not merged. */
#pragma once

#include "model/model.h"
#include "report/histogram.h"

struct call_total {
    const char *name;
    uint64_t errors;
    struct histogram time;
};

struct kernel_total {
    const char *name;
    struct histogram enqueue, device; /* the device's has only the launches that were timed */
    uint64_t private_bytes, local_bytes;
};

enum direction { TO_DEVICE, TO_HOST, ON_DEVICE, FILLED, MAPPED, DIRECTIONS };
extern const char *const direction_names[DIRECTIONS];

struct transfer_total {
    uint64_t count, bytes;
    /* What a bandwidth can be based on: commands timed on the device, or else blocking calls. */
    uint64_t timed_bytes, timed_ns, blocking_bytes, blocking_ns;
};

struct interval {
    uint64_t start, end;
};

/* Processes share a row if the device has the same name and number in each. */
struct device_total {
    const char *name;
    uint32_t number;
    uint64_t commands, timed;
    uint64_t busy, window; /* from its first command's enqueueing to its last one's end */
    bool estimated;
};

/* One device in the present process. */
struct device_use {
    uint64_t handle, commands, timed, busy, first, last;
    VECTOR(struct interval) pending;
};

struct error_total {
    const char *call;
    cl_int status;
    uint64_t count;
};

struct rank_total {
    int rank;
    unsigned run;
    const char *host;
    uint64_t calls, in_calls, waiting, device, elapsed;
};

struct totals {
    VECTOR(struct call_total) calls;
    VECTOR(struct kernel_total) kernels;
    VECTOR(struct device_total) devices;
    VECTOR(struct error_total) errors;
    VECTOR(struct rank_total) ranks;
    struct transfer_total transfers[DIRECTIONS];
    uint64_t processes, call_count, builds, build_ns, first, last;
    uint32_t sample; /* the largest OCL_DEVICE_TIME */
    bool partial;

    struct map kernel_index, device_index, error_index, rank_index;
    VECTOR(struct device_use) uses;
    struct rank_total now; /* the present process */
};

/* After model_update, whose result is `span`. */
void totals_event(struct totals *totals, const struct event *event, const struct span *span);
/* Sorts each list, the largest first. */
void totals_settle(struct totals *totals);
void totals_free(struct totals *totals);
/* Scaled up from the launches that were timed. */
uint64_t kernel_device_time(const struct kernel_total *kernel);
/* What ranks are compared by: their device time if any was recorded, else their time in calls. */
static inline uint64_t rank_load(const struct totals *totals, const struct rank_total *rank)
{
    return totals->ranks.item[0].device ? rank->device : rank->in_calls;
}
