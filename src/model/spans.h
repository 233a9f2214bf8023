/* Commands with their times on the device. The times and the end of the call that enqueued the
 * command may be recorded in either order, so each waits here for the other. */
#pragma once

#include <sys/types.h>

#include "model/object.h"

enum direction {
    TO_DEVICE,
    TO_HOST,
    ON_DEVICE,
    FILLED,
    MAPPED,
    ON_HOST,
    UNKNOWN_DIRECTION,
    DIRECTIONS
};

struct span {
    const struct api_call *is;
    const char *kernel; /* its name, or NULL */
    uint64_t serial;
    struct model_object *queue, *device; /* the device may be NULL */
    uint64_t bytes;
    enum direction direction; /* of a transfer */
    pid_t thread;
    uint64_t called, returned;   /* the call */
    uint64_t queued, start, end; /* the command, by the host's clock */
};

struct awaited {
    struct span span;
    struct device_time time;
    bool has_command, has_time;
};

struct spans {
    struct map by_number;
    VECTOR(struct awaited) awaited;
    VECTOR(uint32_t) vacant;
};

/* `number` is that of FACT_TIMED, and not 0. Each returns the pair if it is now whole, valid until
 * the next call; otherwise NULL. */
struct awaited *spans_take_command(struct spans *spans, uint64_t number, const struct span *span);
struct awaited *spans_take_time(struct spans *spans, uint64_t number,
                                const struct device_time *time);
/* The command was not enqueued after all. */
void spans_cancel(struct spans *spans, uint64_t number);
/* Puts a whole pair's times on the host's clock. NULL if they are not real. */
const struct span *spans_align(struct awaited *pair);
void spans_free(struct spans *spans);
