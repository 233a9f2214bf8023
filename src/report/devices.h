/* How busy each device was, and its longest idle gaps. */
#pragma once

#include "report/activities.h"
#include "report/phases.h"

enum { GAPS_KEPT = 5 };

/* Processes share a row if they had the same device on the same host. Where that is not known, the
 * same name and number count. */
struct device_total {
    const char *name, *host;
    const char *place; /* "device 1, pci:0000:3b:00.0", or NULL */
    uint32_t number;
    struct timing timing;
    uint64_t busy, window; /* from its first command's enqueueing to its last one's end */
    bool estimated;        /* from a sample */
};

struct gap_total {
    uint64_t start, ns;
    const char *device;
    int rank;
    struct episode cause;
    uint64_t cause_ns; /* 0 if the host made only short calls */
    struct site site;
};

struct interval {
    uint64_t start, end;
    uint64_t called; /* when its command was enqueued */
};

/* One device in the present process. */
struct device_use {
    struct model_object *device;
    struct timing timing;
    uint64_t busy, first, last;
    VECTOR(struct interval) pending;
    struct interval gaps[GAPS_KEPT]; /* in no order */
};

/* Starts zeroed. */
struct devices {
    VECTOR(struct device_total) all;
    VECTOR(struct gap_total) gaps;
    struct phases phases;

    struct map index;
    VECTOR(struct device_use) uses;
};

struct device_use *devices_use(struct devices *devices, struct model_object *device);
void devices_take_span(struct devices *devices, const struct span *span);
/* Returns how long its devices were busy, and adds their names and places to `used`. `elapsed` is
 * its time inside the window. */
uint64_t devices_end_process(struct devices *devices, struct process *process,
                             const struct window *window, const struct activities *activities,
                             uint64_t elapsed, struct strings *used);
void devices_free(struct devices *devices);
