#include "model/commands.h"

#include "model/transfers.h"

/* On an in-order queue, one command's end is also that of all before it. */
static void complete(struct model_object *queue, uint64_t serial)
{
    if (queue->queue.flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        backlog_finish_one(&queue->queue.backlog, serial);
    else
        backlog_finish_up_to(&queue->queue.backlog, serial);
}

static void complete_wait_list(struct model *model, const struct open_call *open)
{
    int at = open->layout->wait;
    for (size_t k = 0; at >= 0 && k < call_length(&open->call, at); k++) {
        const struct model_object *event =
            model_get(model, TYPE_EVENT, call_item(&open->call, at, k));
        if (event && event->event.queue)
            complete(event->event.queue, event->event.serial);
    }
}

/* A program may poll an event instead of waiting for it. A command that was cancelled says nothing
 * about those before it. */
static void take_query(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    if (open->layout->event < 0 || open->layout->value < 0 ||
        call_number(call, PARAM(param)) != CL_EVENT_COMMAND_EXECUTION_STATUS)
        return;
    const struct value *answer = &call->arg[open->layout->value];
    const struct model_object *event = model_at(model, call, TYPE_EVENT, open->layout->event);
    if (value_size(answer) < sizeof(cl_int) || !event || !event->event.queue)
        return;
    cl_int status = (cl_int)(uint32_t)value_at(answer, 0, sizeof(cl_int));
    if (status == CL_COMPLETE)
        complete(event->event.queue, event->event.serial);
    else if (status < 0)
        backlog_finish_one(&event->event.queue->queue.backlog, event->event.serial);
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

static void take_sizes(struct command *command, const struct open_call *open)
{
    const struct call_layout *layout = open->layout;
    if (layout->global < 0 || layout->local < 0)
        return;
    command->dims = (uint8_t)SMALLER(call_length(&open->call, layout->global), MAX_DIMS);
    for (size_t d = 0; d < command->dims; d++) {
        command->global[d] = call_item(&open->call, layout->global, d);
        command->local[d] = call_item(&open->call, layout->local, d);
    }
}

static const struct span *enqueue(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    const struct call_layout *layout = open->layout;
    struct model_object *queue = model_at(model, call, TYPE_QUEUE, layout->queue);
    if (!queue)
        return NULL;
    struct command *command = backlog_add(&queue->queue.backlog);
    *command = (struct command){
        .is = call->is,
        .kernel = layout->kernel < 0 ? NULL : process_kernel_name(model->process, open),
        .serial = ++model->commands,
        .caller = call->caller,
    };
    take_sizes(command, open);
    uint64_t handle = layout->event < 0 ? 0 : call_item(call, layout->event, 0);
    if (handle)
        model_get(model, TYPE_EVENT, handle)->event = (struct event_state){queue, command->serial};
    if (call_number_at(call, layout->blocking)) {
        complete(queue, command->serial);
        complete_wait_list(model, open);
    }
    return model_call(model, open)->timed ? await_time(model, open, queue, command) : NULL;
}

static void take_finish(struct model *model, const struct open_call *open)
{
    struct model_object *queue = model_at(model, &open->call, TYPE_QUEUE, open->layout->queue);
    if (queue)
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
