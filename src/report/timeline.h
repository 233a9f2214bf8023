/* Trace Event JSON, for Perfetto and chrome://tracing. Processes must come one after another. */
#pragma once

#include "model/model.h"

enum { TIMELINE_LANES = 8 };

struct queue_track {
    uint64_t busy_until[TIMELINE_LANES]; /* commands that overlap need lanes of their own */
};

struct timeline {
    struct text *out;
    uint64_t origin, flows;
    struct text scratch;
    struct map threads;
    size_t earlier_queues; /* of other processes: viewers expect no two tracks to share a number */
    VECTOR(struct queue_track) tracks;
    pid_t last_thread;
};

void timeline_begin(struct timeline *timeline, const char *clocks);
/* After model_update, whose result is `span`. */
void timeline_event(struct timeline *timeline, const struct event *event, const struct span *span);
void timeline_end(struct timeline *timeline);
