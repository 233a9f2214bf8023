/* The event loop. Everything that reads a recording, stored or live, does it through this. */
#pragma once

#include "model/model.h"
#include "reader/recording.h"

/* The model is most of the cost of reading, so a consumer says how much of it is needed. */
enum loop_detail {
    DETAIL_ALL,
    DETAIL_COMMANDS, /* all but kernels' arguments */
    DETAIL_SPANS, /* the same, but for a process without device times only programs and kernels */
};

/* At EVENT_ENTER the model shows what the call found; at any other event, what it left. */
struct step {
    const struct event *event;
    struct model *model;     /* the process's, from its EVENT_BEGIN to its EVENT_END */
    const struct span *span; /* that the event completes, or NULL */
};

struct loop {
    struct recording *recording; /* already open */
    enum loop_detail detail;
    void *consumer;
    void (*take)(void *consumer, const struct step *step);
    /* For a live recording, whenever it has run dry: refreshes it, or returns false if it is over.
     * The last refresh must end every process. */
    bool (*await)(void *consumer);
    bool names_scalars; /* calls are to be printed, with kernels' scalars by their types */

    VECTOR(struct model *) models; /* by process.index; leave it zero */
};

void loop_run(struct loop *loop);
/* For an `await` that has long work to do: hands on the events that have come since. */
void loop_drain(struct loop *loop);
