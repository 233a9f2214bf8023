/* Time and counts for each call and rank, and the other totals of this folder. Processes must come
 * one after another, not merged. */
#pragma once

#include "report/devices.h"
#include "report/habits.h"
#include "report/kernels.h"

struct call_total {
    const char *name;
    uint64_t errors;
    struct histogram time;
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
    struct strings devices; /* their names and places */
};

/* What is remembered of a command until its times come. */
struct timed_command {
    uint32_t row; /* of its kernel or transfer */
    uint32_t range_path;
    uint64_t waited; /* the time of its call, if that blocked behind a kernel */
};

/* Set the window, and leave the rest zero. */
struct totals {
    struct window window;
    struct activities activities;
    struct kernels kernels;
    struct traffic traffic;
    struct devices devices;
    struct habits habits;
    VECTOR(struct call_total) calls;
    VECTOR(struct error_total) errors;
    VECTOR(struct rank_total) ranks;
    uint64_t processes, call_count, builds, build_ns, first, last;
    uint64_t peak_memory; /* that one process held at once, in buffers, images and allocations */
    uint32_t sample;      /* the largest OCL_DEVICE_TIME */
    bool partial;

    struct map error_index, rank_index;
    /* Of the present process: */
    struct rank_total now;
    uint64_t time_before;   /* totals_time as it began */
    bool has_kernel_ahead;  /* one was launched since the host last waited */
    struct map timed_index; /* by the command's serial */
    VECTOR(struct timed_command) timed;
    VECTOR(uint32_t) vacant; /* in that */
};

/* For every step of a loop with DETAIL_ALL. */
void totals_take(struct totals *totals, const struct step *step);
/* Sorts each list, the largest first. */
void totals_settle(struct totals *totals);
void totals_free(struct totals *totals);

/* Of all processes inside the window, added up. */
uint64_t totals_time(const struct totals *totals);
/* What devices took, as far as it is known. */
uint64_t totals_kernel_time(const struct totals *totals);
uint64_t totals_transfer_time(const struct totals *totals);
