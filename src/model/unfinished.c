#include "model/unfinished.h"

#include <inttypes.h>

#include "model/site.h"

enum { LINES_SHOWN = 12 };

const char *unfinished_call_text(struct process *process, const struct call *call)
{
    TEXT(text);
    render_inputs(&(struct render){&text, &process->objects, false}, call);
    return keep_text(&text);
}

const char *process_label(const struct process *process)
{
    const struct identity *who = &process->who;
    if (who->rank < 0)
        return keep_format("%s (pid %d)", who->program, who->pid);
    return keep_format("%s (pid %d, rank %d on %s)", who->program, who->pid, who->rank, who->host);
}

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

static void add_backlog(struct text *out, struct process *process, const struct thing *queue,
                        uint64_t last, bool kernels_only)
{
    const struct backlog *backlog = &queue->details->backlog;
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
    for (size_t kind = 0; kind < count; kind++)
        add_command(out, process, queue->handle, kinds[kind], times[kind]);
    if (count && others)
        text_format(out, "and %" PRIu64 " other commands\n", others);
}

/* The last of the queue's commands that the call waits for; 0 for none. */
static uint64_t awaited_on(struct model *model, const struct open_call *open, uint64_t queue)
{
    const struct call *call = &open->call;
    const struct thing *own = model_first(model, call, TYPE_QUEUE);
    if (own && own->handle == queue)
        return open->serial;
    uint64_t last = 0;
    bool waits = own;
    for (unsigned left = open->layout->handles; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        for (size_t k = 0; call->is->param[i].type == TYPE_EVENT && k < call_length(call, i); k++) {
            const struct thing *event = model_thing(model, TYPE_EVENT, call_item(call, i, k));
            waits = true;
            if (event && event->parent == queue)
                last = LARGER(last, event->size);
        }
    }
    return waits ? last : open->serial;
}

void unfinished_commands(struct text *out, struct process *process, const struct open_call *open)
{
    struct model *model = model_of(process);
    size_t events = 0;
    for (size_t i = 0; i < model->things.count; i++) {
        const struct thing thing = model->things.item[i];
        if (thing.details && thing.details->backlog.count)
            add_backlog(out, process, &thing,
                        open ? awaited_on(model, open, thing.handle) : UINT64_MAX, !open);
        if (open && thing.unset && events++ < LINES_SHOWN) {
            render_number(&(struct render){out, &process->objects, false}, TYPE_EVENT,
                          thing.handle);
            text_format(out, ", a user event whose status was never set, created by %s\n",
                        site_text_at(process, thing.created_at));
        }
    }
}
