#include "model/loop.h"

#include "model/update.h"

static bool is_followed(const struct loop *loop, const struct step *step)
{
    return step->model &&
           (loop->detail == DETAIL_ALL || step->event->open->call.is->role != ROLE_SET_ARG);
}

static void take_event(const struct loop *loop, const struct event *event, struct model **model)
{
    struct step step = {event, *model, NULL};
    switch (event->kind) {
    case EVENT_BEGIN:
        if (loop->detail != DETAIL_SPANS || event->process->who.sample)
            *model = model_new(event->process);
        step.model = *model;
        break;
    case EVENT_ENTER:
        loop->take(loop->consumer, &step);
        if (is_followed(loop, &step))
            update_enter(step.model, event->open);
        return;
    case EVENT_LEAVE:
        if (is_followed(loop, &step))
            step.span = update_leave(step.model, event->open);
        break;
    case EVENT_ABANDON:
        if (is_followed(loop, &step))
            update_abandon(step.model, event->open);
        break;
    case EVENT_FACT:
        if (step.model)
            step.span = update_fact(step.model, event);
        break;
    case EVENT_END:
        loop->take(loop->consumer, &step);
        model_free(*model);
        *model = NULL;
        return;
    }
    loop->take(loop->consumer, &step);
}

void loop_drain(struct loop *loop)
{
    for (const struct event *event; (event = recording_next(loop->recording));)
        take_event(loop, event, MUST_AT(&loop->models, event->process->index));
}

void loop_run(struct loop *loop)
{
    do
        loop_drain(loop);
    while (loop->await && loop->await(loop->consumer));
    VECTOR_FREE(&loop->models);
}
