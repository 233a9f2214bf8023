/* Trace Event JSON, for Perfetto and chrome://tracing. Processes must come one after another. */
#pragma once

#include "model/loop.h"
#include "report/call_texts.h"

enum { TIMELINE_LANES = 8 };

struct queue_track {
    uint64_t busy_until[TIMELINE_LANES]; /* commands that overlap need lanes of their own */
};

struct timeline {
    const struct recording *recording;
    struct text *out;

    uint64_t flows;
    struct call_texts texts;
    struct text scratch;
    struct map threads;
    size_t earlier_queues; /* of other processes: viewers expect no two tracks to share a number */
    VECTOR(struct queue_track) tracks;
    pid_t last_thread;
};

void timeline_begin(struct timeline *timeline);
/* For every step of a loop with any detail. */
void timeline_take(struct timeline *timeline, const struct step *step);
void timeline_end(struct timeline *timeline);
