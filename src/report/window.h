/* The part of a recording that a report is about, and the named ranges that the program is in.
 * Processes must come one after another. */
#pragma once

#include "model/loop.h"
#include "report/histogram.h"

/* All ranges of one name, with all that lies inside them. */
struct range_total {
    const char *name;
    struct histogram time;
    uint64_t launches, transfers, bytes, device_ns;
};

/* A range under the ranges that it lies in. Number 0 stands for none. */
struct range_path {
    uint32_t outer, range;
    bool repeats_name; /* of one further out, which has the counts */
};

struct open_range {
    uint32_t path;
    uint64_t since;
};

struct range_stack {
    pid_t thread;
    VECTOR(struct open_range) open;
};

/* Set the first three, and leave the rest zero. */
struct window {
    uint64_t from, to; /* by the wall clock */
    const char *range; /* only while some thread is in a range of this name; or NULL */

    VECTOR(struct range_total) ranges;
    bool has_seen_range;
    struct map range_index, path_index;
    VECTOR(struct range_path) paths;
    VECTOR(struct range_stack) stacks; /* of the present process */
    unsigned depth;                    /* of ranges with the chosen name */
};

/* For a call of ROLE_PUSH or ROLE_POP, and at a process's end. */
void window_take_range(struct window *window, const struct open_call *open);
void window_end_process(struct window *window, uint64_t ns);
/* The path that the thread is on. */
uint32_t window_path(const struct window *window, pid_t thread);
/* Adds those counts of `more` to each range on the path. */
void window_count(struct window *window, uint32_t path, const struct range_total *more);
/* Sorts the ranges, the longest first. */
void window_settle(struct window *window);
void window_free(struct window *window);

static inline bool window_holds(const struct window *window, uint64_t ns)
{
    return ns >= window->from && ns < window->to && (!window->range || window->depth);
}

/* How much of a stretch lies inside, if no range begins or ends in it. */
static inline uint64_t window_share(const struct window *window, uint64_t start, uint64_t end)
{
    start = LARGER(start, window->from);
    end = SMALLER(end, window->to);
    return start < end && (!window->range || window->depth) ? end - start : 0;
}
