/* The order of commands that the program asked for: by queues, wait lists and barriers, and by what
 * the host had seen complete. In doubt, commands count as ordered. commands.c keeps it current. */
#pragma once

#include "model/object.h"

struct order {
    struct history enqueued;
    struct history complete; /* as far as the host knows */
    /* The command that was enqueued last, and it with all that is ordered before it. */
    struct link latest;
    struct history until_latest;
    uint64_t unset_events;
    uint32_t holds;    /* how often there have come to be any */
    const char *doubt; /* kept; what may have ordered commands out of sight, or NULL */
};

/* For each command in turn: begin, await each event of its wait list, and end. */
void order_begin(struct order *order, const struct queue_state *queue, bool awaits_whole_queue);
void order_await(struct order *order, const struct model_object *event);
void order_end(struct order *order, struct queue_state *queue, bool is_barrier);

/* Whether the latest command may wait for a user event, and so for whatever the host does next. */
static inline bool order_latest_is_held(const struct order *order)
{
    return order->unset_events && order->until_latest.hold == order->holds;
}

static inline void order_add_user_event(struct order *order)
{
    order->holds += !order->unset_events++;
}

/* The host has seen these commands, or this event, complete. */
void order_learn(struct order *order, const struct history *history);
void order_learn_event(struct order *order, const struct model_object *event);
