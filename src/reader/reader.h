/* One process's records as events, with its threads merged in time order. */
#pragma once

#include "reader/process.h"

/* Each call that enters later leaves, is abandoned, or is still open at its process's end, unless
 * a damaged chunk hides which. */
enum event_kind {
    EVENT_BEGIN, /* of the process */
    EVENT_ENTER,
    EVENT_LEAVE,
    EVENT_ABANDON, /* the call was left by a jump, so it has no results and its effects are unknown
                    */
    EVENT_FACT,
    EVENT_END, /* of the process */
};

struct event {
    enum event_kind kind;
    struct process *process;
    uint64_t ns;                  /* by the wall clock */
    const struct open_call *open; /* for a fact, the call that it came up in, or NULL */
    struct fact fact;
};

/* Finds the chunks that are new, and the next record of each stream. */
void reader_refresh(struct process *process);

/* The time of the next event, or UINT64_MAX. */
static inline uint64_t reader_peek(const struct process *process)
{
    return process->order.count ? process->streams.item[process->order.item[0].index].ns
                                : UINT64_MAX;
}

/* Takes that event. False if there turns out to be none, as when the record is damaged. */
bool reader_next(struct process *process, struct event *event);
/* Moves on from that event, after which its data is no longer valid. */
void reader_step(struct process *process);
/* Frees all but what describes the process as a whole. */
void reader_close(struct process *process);
