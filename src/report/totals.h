/* Time and counts for each call, kernel, direction, device and rank. Processes must come one after
 * another, not merged. */
#pragma once

#include "model/loop.h"
#include "report/histogram.h"

struct call_total {
    const char *name;
    uint64_t errors;
    struct histogram time;
};

/* How many commands there were, and how many of them got their times. Only a random sample may be
 * scaled up: the commands that were chosen and still got no times may be unlike the others. */
struct timing {
    uint64_t commands;
    uint64_t chosen; /* for timing; all of them, unless a sample was taken */
    uint64_t timed;
};

struct kernel_total {
    const char *name;
    /* The launches of processes that took a random sample, and those of the others. */
    struct timing sampled, whole;
    uint64_t sampled_ns, whole_ns;
    struct histogram enqueue, device; /* the device's has only the launches that were timed */
    uint64_t private_bytes, local_bytes;
};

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
    struct timing timing;
    uint64_t busy, window; /* from its first command's enqueueing to its last one's end */
    bool estimated;        /* from a sample */
};

/* One device in the present process. */
struct device_use {
    struct model_object *device;
    struct timing timing;
    uint64_t busy, first, last;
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

/* For every step of a loop with DETAIL_ALL. */
void totals_take(struct totals *totals, const struct step *step);
/* Sorts each list, the largest first. */
void totals_settle(struct totals *totals);
void totals_free(struct totals *totals);

static inline bool timing_is_estimate(const struct timing *timing)
{
    return timing->timed && timing->chosen < timing->commands;
}

/* The commands that were to be timed and were not. No figure includes them. */
static inline uint64_t timing_missed(const struct timing *timing)
{
    return timing->chosen - SMALLER(timing->timed, timing->chosen);
}

/* Of the launches that were timed, and of those that a sample stands for. */
uint64_t kernel_device_time(const struct kernel_total *kernel);
