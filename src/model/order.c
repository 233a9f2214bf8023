#include "model/order.h"

void order_begin(struct order *order, const struct queue_state *queue, bool awaits_whole_queue)
{
    order->until_latest = order->complete;
    history_join(&order->until_latest, awaits_whole_queue ? &queue->enqueued : &queue->barred);
}

/* A user event has none: whoever sets it does so on the host, which `complete` accounts for. */
static const struct history *history_of(struct order *order, const struct model_object *event)
{
    if (!event->event.queue && !event->event.is_user && !order->doubt)
        order->doubt = "an event that belongs to no known command";
    return &event->event.history;
}

void order_await(struct order *order, const struct model_object *event)
{
    history_join(&order->until_latest, history_of(order, event));
    if (event->event.unset)
        order->until_latest.hold = order->holds;
}

void order_learn(struct order *order, const struct history *history)
{
    history_join(&order->complete, history);
    order->complete.hold = 0;
}

void order_learn_event(struct order *order, const struct model_object *event)
{
    order_learn(order, history_of(order, event));
}

/* One whose last command is ordered before this one. If there is none, the last has to do. */
static uint32_t choose_chain(const struct order *order)
{
    uint32_t chain = 0;
    while (chain < HISTORY_CHAINS - 1 &&
           order->until_latest.count[chain] != order->enqueued.count[chain])
        chain++;
    return chain;
}

void order_end(struct order *order, struct queue_state *queue, bool is_barrier)
{
    uint32_t chain = choose_chain(order);
    uint32_t count = order->enqueued.count[chain];
    const struct link command = {chain, count + (count < UINT32_MAX)};
    order->latest = command;
    history_add(&order->enqueued, command);
    history_add(&order->until_latest, command);
    history_join(&queue->enqueued, &order->until_latest);
    if (is_barrier)
        history_join(&queue->barred, &order->until_latest);
}
