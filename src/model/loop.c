#include "model/loop.h"

#include "model/declarations.h"
#include "model/update.h"

static bool is_followed(const struct loop *loop, const struct step *step)
{
    const struct api_call *is = step->event->open->call.is;
    if (loop->detail == DETAIL_SPANS && !step->event->process->who.sample)
        return is->role == ROLE_CREATE && (is->group == GROUP_PROGRAM || is->group == GROUP_KERNEL);
    return loop->detail == DETAIL_ALL || is->role != ROLE_SET_ARG;
}

static void name_scalars(struct model *model, const struct open_call *open)
{
    struct model_object *kernel = model_at(model, &open->call, TYPE_KERNEL, open->layout->kernel);
    if (kernel && UNLIKELY(!kernel->id.scalars))
        declarations_name_scalars(kernel, &model->process->objects);
}

static void take_event(const struct loop *loop, const struct event *event, struct model **model)
{
    struct step step = {event, *model, NULL};
    switch (event->kind) {
    case EVENT_BEGIN:
        *model = model_new(event->process);
        step.model = *model;
        break;
    case EVENT_ENTER:
        if (event->open->call.is->role == ROLE_SET_ARG && loop->names_scalars)
            name_scalars(step.model, event->open);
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
