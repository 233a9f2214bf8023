#include "model/commands.h"

#include "base/keep.h"
#include "model/transfers.h"

/* On an in-order queue, one command's end is also that of all before it. */
static void complete(struct model_object *queue, uint64_t serial)
{
    if (queue->queue.flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        backlog_finish_one(&queue->queue.backlog, serial);
    else
        backlog_finish_up_to(&queue->queue.backlog, serial);
}

static void complete_event(struct model *model, const struct model_object *event)
{
    if (!event)
        return;
    order_learn_event(&model->order, event);
    if (event->event.queue)
        complete(event->event.queue, event->event.serial);
}

static void complete_wait_list(struct model *model, const struct open_call *open)
{
    int at = open->layout->wait;
    for (size_t k = 0; at >= 0 && k < call_length(&open->call, at); k++)
        complete_event(model, model_get(model, TYPE_EVENT, call_item(&open->call, at, k)));
}

/* A program may poll an event instead of waiting for it, by its status or by its times. A command
 * that was cancelled says nothing about those before it, but what becomes of the memory is then
 * undefined anyway. */
static void take_query(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    if (open->layout->event < 0 || open->layout->value < 0)
        return;
    const struct value *answer = &call->arg[open->layout->value];
    const struct model_object *event = model_at(model, call, TYPE_EVENT, open->layout->event);
    uint64_t param = call_number(call, PARAM(param));
    if (value_size(answer) < sizeof(cl_int) || !event)
        return;
    cl_int status = (cl_int)(uint32_t)value_at(answer, 0, sizeof(cl_int));
    bool is_status = param == CL_EVENT_COMMAND_EXECUTION_STATUS;
    if (is_status ? status == CL_COMPLETE : param == CL_PROFILING_COMMAND_END) {
        complete_event(model, event);
    } else if (is_status && status < 0 && event->event.queue) {
        order_learn_event(&model->order, event);
        backlog_finish_one(&event->event.queue->queue.backlog, event->event.serial);
    }
}

/* The fact does not say which status an event has reached, nor what any other callback is for. A
 * destructor's comes after all commands on its buffer. */
void commands_take_callback(struct model *model, const struct fact *fact)
{
    const struct model_object *event = model_find(model, TYPE_EVENT, fact->subject);
    if (fact->aux && event)
        order_learn_event(&model->order, event);
    else if (fact->aux)
        order_learn(&model->order, &model->order.enqueued);
}

/* The others wait for the host, or tell it of their progress, in ways that no event shows. */
static bool is_ordered_by_events_alone(const struct open_call *open)
{
    const struct api_call *is = open->call.is;
    if (is->role == ROLE_LAUNCH)
        return open->layout->kernel >= 0;
    if (is->role == ROLE_COMMAND || is->role == ROLE_FREE)
        return !strstr(is->name, "Semaphore") &&
               !call_number_at(&open->call, open->layout->callback);
    return is->param[1].type != TYPE_PROGRAM; /* as for a host pipe */
}

static void take_order(struct model *model, const struct open_call *open, struct queue_state *queue)
{
    const struct call *call = &open->call;
    struct order *order = &model->order;
    int at = open->layout->wait;
    size_t waits = at < 0 ? 0 : call_length(call, at);
    bool is_sync = call->is->group == GROUP_SYNC;
    if (UNLIKELY(!is_ordered_by_events_alone(open)) && !order->doubt)
        order->doubt = keep_string(call->is->name);
    order_begin(order, queue, is_sync && !waits);
    for (size_t k = 0; k < waits; k++) {
        const struct model_object *event = model_get(model, TYPE_EVENT, call_item(call, at, k));
        if (event)
            order_await(order, event);
    }
    order_end(order, queue,
              !(queue->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ||
                  (is_sync && !strstr(call->is->name, "Marker")));
}

static const struct span *take_pair(struct awaited *pair)
{
    if (!pair)
        return NULL;
    complete(pair->span.queue, pair->span.serial);
    return spans_align(pair);
}

static const struct span *await_time(struct model *model, const struct open_call *open,
                                     struct model_object *queue, const struct command *command)
{
    const struct span span = {
        .is = command->is,
        .kernel = command->kernel,
        .serial = command->serial,
        .queue = queue,
        .device = queue->queue.device,
        .bytes = transfer_bytes(model, open),
        .direction = transfer_direction(model, open),
        .thread = open->thread,
        .called = open->call.start,
        .returned = open->call.end,
    };
    return take_pair(spans_take_command(&model->spans, model_call(model, open)->timed, &span));
}

void commands_describe(struct model *model, const struct open_call *open, struct command *command)
{
    const struct call *call = &open->call;
    const struct call_layout *layout = open->layout;
    *command = (struct command){
        .is = call->is,
        .kernel = layout->kernel < 0 ? NULL : process_kernel_name(model->process, open),
        .caller = call->caller,
    };
    if (layout->global >= 0 && layout->local >= 0)
        command->dims = (uint8_t)SMALLER(call_length(call, layout->global), MAX_DIMS);
    for (size_t d = 0; d < command->dims; d++) {
        command->global[d] = call_item(call, layout->global, d);
        command->local[d] = call_item(call, layout->local, d);
    }
}

static const struct span *enqueue(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    const struct call_layout *layout = open->layout;
    struct model_object *queue = model_at(model, call, TYPE_QUEUE, layout->queue);
    if (!queue) {
        if (call->is->role != ROLE_FREE && !model->order.doubt)
            model->order.doubt = keep_string(call->is->name);
        return NULL;
    }
    take_order(model, open, &queue->queue);
    struct command *command = backlog_add(&queue->queue.backlog);
    commands_describe(model, open, command);
    command->serial = ++model->commands;
    uint64_t handle = layout->event < 0 ? 0 : call_item(call, layout->event, 0);
    if (handle) {
        struct event_state *event = &model_get(model, TYPE_EVENT, handle)->event;
        event->queue = queue;
        event->serial = command->serial;
        history_join(&event->history, &model->order.until_latest);
    }
    if (call_number_at(call, layout->blocking)) {
        order_learn(&model->order, &model->order.until_latest);
        complete(queue, command->serial);
        complete_wait_list(model, open);
    }
    return model_call(model, open)->timed ? await_time(model, open, queue, command) : NULL;
}

static void take_finish(struct model *model, const struct open_call *open)
{
    struct model_object *queue = model_at(model, &open->call, TYPE_QUEUE, open->layout->queue);
    if (!queue)
        return;
    order_learn(&model->order, &queue->queue.enqueued);
    backlog_finish_up_to(&queue->queue.backlog, model_call(model, open)->commands_before);
}

const struct span *commands_take_call(struct model *model, const struct open_call *open)
{
    const struct api_call *is = open->call.is;
    /* A free that has a queue is a command too. */
    if (api_has_role(is, ROLES_COMMAND | API_FLAG(ROLE_FREE)))
        return enqueue(model, open);
    if (is->role == ROLE_FINISH)
        take_finish(model, open);
    else if (is->role == ROLE_WAIT)
        complete_wait_list(model, open);
    else if (is->role == ROLE_QUERY)
        take_query(model, open);
    return NULL;
}

const struct span *commands_take_time(struct model *model, const struct fact *fact)
{
    struct device_time time;
    if (!fact->subject || value_size(&fact->value) < sizeof time)
        return NULL;
    memcpy(&time, fact->value.data, sizeof time);
    return take_pair(spans_take_time(&model->spans, fact->subject, &time));
}
