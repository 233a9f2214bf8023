#include "model/unfinished.h"

#include <inttypes.h>

#include "format/render.h"
#include "model/commands.h"
#include "model/site.h"

enum { LINES_SHOWN = 12 };

static bool are_alike(const struct command *a, const struct command *b)
{
    return a->is == b->is && a->kernel == b->kernel && a->caller == b->caller &&
           !memcmp(a->global, b->global, sizeof a->global) &&
           !memcmp(a->local, b->local, sizeof a->local);
}

static void add_sizes(const struct render *render, const char *label, const uint64_t *sizes,
                      size_t dims)
{
    text_format(render->out, " %s=", label);
    const struct value value = {*sizes ? dims * sizeof *sizes : 0,
                                *sizes ? (const uint8_t *)sizes : NULL};
    render_data(render, TYPE_SIZE, sizeof *sizes, &value, true);
}

static void add_command(struct text *out, struct process *process, uint64_t queue,
                        const struct command *command, size_t times)
{
    const struct render render = {out, &process->objects, false};
    if (command->kernel)
        text_format(out, "kernel %s", command->kernel);
    else
        text_str(out, command->is->name);
    if (command->dims) {
        add_sizes(&render, "global", command->global, command->dims);
        add_sizes(&render, "local", command->local, command->dims);
    }
    TEXT_LITERAL(out, " on ");
    render_number(&render, TYPE_QUEUE, queue);
    if (times > 1)
        text_format(out, ", %zu times", times);
    text_format(out, ", enqueued by %s\n", site_text_at(process, command->caller));
}

/* Returns whether it listed a kernel. */
static bool add_backlog(struct text *out, struct process *process, const struct model_object *queue,
                        uint64_t last, bool kernels_only)
{
    const struct backlog *backlog = &queue->queue.backlog;
    const struct command *kinds[LINES_SHOWN];
    size_t times[LINES_SHOWN] = {0};
    size_t count = 0;
    uint64_t others = backlog->dropped;
    for (size_t i = 0; i < backlog->count; i++) {
        const struct command *command = backlog_at(backlog, i);
        if (command->done || command->serial > last ||
            (kernels_only && command->is->role != ROLE_LAUNCH))
            continue;
        size_t kind = 0;
        while (kind < count && !are_alike(kinds[kind], command))
            kind++;
        if (kind == count && count < LINES_SHOWN)
            kinds[count++] = command;
        if (kind < count)
            times[kind]++;
        else
            others++;
    }
    bool has_kernel = false;
    for (size_t kind = 0; kind < count; kind++) {
        add_command(out, process, queue->id.handle, kinds[kind], times[kind]);
        has_kernel |= kinds[kind]->kernel != NULL;
    }
    if (count && others)
        text_format(out, "and %" PRIu64 " other commands\n", others);
    return has_kernel;
}

/* The last of the queue's commands that the call waits for; 0 for none. */
static uint64_t awaited_on(struct model *model, const struct open_call *open,
                           const struct model_object *queue)
{
    const struct call *call = &open->call;
    const struct model_object *own = model_first(model, call, TYPE_QUEUE);
    uint64_t all = model_call(model, open)->commands_before;
    if (own == queue)
        return all;
    uint64_t last = 0;
    bool names_what_it_awaits = own;
    FOR_EACH_PARAM (i, open->layout->handles)
        for (size_t k = 0; call->is->param[i].type == TYPE_EVENT && k < call_length(call, i); k++) {
            const struct model_object *event = model_get(model, TYPE_EVENT, call_item(call, i, k));
            names_what_it_awaits = true;
            if (event && event->event.queue == queue)
                last = LARGER(last, event->event.serial);
        }
    return names_what_it_awaits ? last : all;
}

static void add_unset_events(struct text *out, const struct model *model)
{
    size_t shown = 0;
    FOR_EACH (each, &model->objects) {
        const struct model_object *event = *each;
        if (event->id.type == TYPE_EVENT && event->event.unset && shown++ < LINES_SHOWN)
            text_format(out, "%s, a user event whose status was never set, created by %s\n",
                        model_name(model, event),
                        site_text_at(model->process, event->life.created_by));
    }
}

bool unfinished_commands(struct text *out, struct model *model, const struct open_call *open)
{
    bool has_kernel = false;
    for (size_t i = 0; i < model->queues.count; i++) { /* A look-up may move the list. */
        const struct model_object *queue = model->queues.item[i];
        if (queue->queue.backlog.count)
            has_kernel |= add_backlog(out, model->process, queue,
                                      open ? awaited_on(model, open, queue) : UINT64_MAX, !open);
    }
    /* A layer may wait for a launch inside its call. */
    if (open && open->call.is->role == ROLE_LAUNCH && open->layout->kernel >= 0) {
        struct command own;
        commands_describe(model, open, &own);
        add_command(out, model->process, call_number_at(&open->call, open->layout->queue), &own, 1);
        has_kernel = true;
    }
    if (open)
        add_unset_events(out, model);
    return has_kernel;
}
