/* Commands from their enqueueing to their end: which are unfinished, and when they ran. */
#include "model/model.h"

static struct command *backlog_add(struct backlog *backlog)
{
    if (backlog->count == BACKLOG_LIMIT) {
        backlog->first++;
        backlog->count--;
        backlog->dropped++;
    } else if (backlog->count == backlog->ring.count) {
        struct backlog larger = {.count = backlog->count};
        MUST_AT(&larger.ring, LARGER(2 * backlog->count, 4) - 1);
        for (size_t i = 0; i < backlog->count; i++)
            larger.ring.item[i] = *backlog_at(backlog, i);
        VECTOR_FREE(&backlog->ring);
        *backlog = larger;
    }
    return backlog_at(backlog, backlog->count++);
}

static void finish_up_to(struct thing *queue, uint64_t serial)
{
    struct backlog *backlog = queue ? &thing_details(queue)->backlog : NULL;
    for (; backlog && backlog->count && backlog_at(backlog, 0)->serial <= serial;
         backlog->count--) {
        backlog->first++;
        backlog->dropped = 0;
    }
}

/* On an in-order queue, one command's end is also that of all before it. */
static void finish(struct thing *queue, uint64_t serial)
{
    if (!queue || !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) {
        finish_up_to(queue, serial);
        return;
    }
    struct backlog *backlog = &thing_details(queue)->backlog;
    size_t low = 0;
    for (size_t high = backlog->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (backlog_at(backlog, middle)->serial < serial)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < backlog->count && backlog_at(backlog, low)->serial == serial)
        backlog_at(backlog, low)->done = true;
}

static void finish_events(struct model *model, const struct call *call, int at)
{
    for (size_t k = 0; at >= 0 && k < call_length(call, at); k++) {
        const struct thing *event = model_thing(model, TYPE_EVENT, call_item(call, at, k));
        uint64_t serial = event ? event->size : 0;
        if (serial)
            finish(model_thing(model, TYPE_QUEUE, event->parent), serial);
    }
}

static void await_times(struct model *model, const struct open_call *open,
                        const struct command *command, uint64_t queue)
{
    uint32_t at = (uint32_t)model->spans.count;
    if (model->free_spans.count)
        at = model->free_spans.item[--model->free_spans.count];
    *MUST_AT(&model->spans, at) = (struct span){
        .is = command->is,
        .kernel = command->kernel,
        .number = open->timed,
        .serial = command->serial,
        .queue = queue,
        .device = model_thing(model, TYPE_QUEUE, queue)->device,
        .bytes = model_bytes_moved(model, open),
        .called = open->call.start,
        .returned = open->call.end,
        .thread = open->thread,
    };
    must(map_put(&model->awaited, open->timed, at));
}

static void enqueue(struct model *model, const struct open_call *open, uint64_t queue)
{
    const struct call *call = &open->call;
    const struct call_layout *layout = open->layout;
    struct command *command =
        backlog_add(&thing_details(model_thing(model, TYPE_QUEUE, queue))->backlog);
    *command = (struct command){.is = call->is,
                                .kernel = model_kernel_name(model, open),
                                .serial = ++model->serial,
                                .caller = call->caller};
    if (layout->global >= 0 && layout->local >= 0)
        for (; command->dims < SMALLER(call_length(call, layout->global), 3); command->dims++) {
            command->global[command->dims] = call_item(call, layout->global, command->dims);
            command->local[command->dims] = call_item(call, layout->local, command->dims);
        }
    if (open->timed)
        await_times(model, open, command, queue);
    struct thing *event = layout->event >= 0
                              ? model_thing(model, TYPE_EVENT, call_item(call, layout->event, 0))
                              : NULL;
    if (event) {
        event->parent = queue;
        event->size = model->serial;
    }
    if (layout->blocking >= 0 && call->arg[layout->blocking].number) {
        finish(model_thing(model, TYPE_QUEUE, queue), model->serial);
        finish_events(model, call, api_param_index(call->is, PARAM(wait)));
    }
}

static bool saw_completion(const struct call *call)
{
    return call->is->param[0].type == TYPE_EVENT && call->is->count > 3 &&
           call->arg[1].number == CL_EVENT_COMMAND_EXECUTION_STATUS && call->arg[3].data &&
           (int32_t)value_at(&call->arg[3], 0, sizeof(cl_int)) <= CL_COMPLETE;
}

void commands_update(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    unsigned role = call->is->role;
    uint64_t queue = open->layout->queue >= 0 ? call->arg[open->layout->queue].number : 0;
    if (role == ROLE_FINISH)
        finish_up_to(model_thing(model, TYPE_QUEUE, queue), open->serial);
    else if (role == ROLE_WAIT)
        finish_events(model, call, call->is->count - 1);
    else if (role == ROLE_QUERY && saw_completion(call))
        finish_events(model, call, 0);
    else if (queue && (api_has_role(call->is, ROLES_WORK) || role == ROLE_COMMAND))
        enqueue(model, open, queue);
}

/* Devices' clocks have any origin and drift, but a command is queued during the call that enqueues
 * it. So the offset is moved just enough to keep each queued time inside its call. */
const struct span *commands_take_times(struct model *model, const struct fact *fact)
{
    uint32_t at = map_get(&model->awaited, fact->subject);
    struct device_time time;
    if (at == MAP_NONE || value_size(&fact->value) < sizeof time)
        return NULL;
    memcpy(&time, fact->value.data, sizeof time);
    struct span *span = &model->span;
    *span = model->spans.item[at];
    map_remove(&model->awaited, fact->subject);
    *MUST_ADD(&model->free_spans) = at;
    finish(model_thing(model, TYPE_QUEUE, span->queue), span->serial);

    /* Some drivers answer with made-up times, such as 0, 1, 2, 3. */
    struct thing *device = model_thing(model, TYPE_DEVICE, span->device);
    if (!device || time.start < 1000 || time.end < time.start)
        return NULL;
    struct details *clock = thing_details(device);
    time.queued = time.queued ? SMALLER(time.queued, time.start) : time.start;
    span->queued = clock->has_offset ? time.queued + clock->clock_offset : 0;
    span->queued = SMALLER(LARGER(span->queued, span->called), span->returned);
    clock->clock_offset = span->queued - time.queued;
    clock->has_offset = true;
    span->start = time.start + clock->clock_offset;
    span->end = time.end + clock->clock_offset;
    return span;
}
