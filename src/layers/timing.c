/* OCL_DEVICE_TIME: gives commands an event, and reads it at the program's own synchronisation
 * points. At exit it is too late to call a driver. */
#include "layers/hooks.h"
#include "layers/queues.h"

static uint32_t sample;
struct call_layout {
    int queue, event, blocking;
};
static struct call_layout layouts[API_CALLS];
static _Atomic uint64_t commands;

void timing_start(uint32_t one_in)
{
    sample = one_in;
    for (enum api_id id = 0; id < API_CALLS; id++)
        if (api_has_role(&api_calls[id], ROLES_WORK))
            layouts[id] = (struct call_layout){api_param_index(&api_calls[id], PARAM(queue)),
                                               api_param_index(&api_calls[id], PARAM(event)),
                                               api_param_index(&api_calls[id], PARAM(blocking))};
    queues_start();
}

static bool lets_go(const struct api_call *call)
{
    unsigned type = call->param[0].type;
    return call->role == ROLE_RELEASE &&
           (type == TYPE_QUEUE || type == TYPE_CONTEXT || type == TYPE_MEM);
}

static bool is_sync_point(const struct api_call *call)
{
    return call->role == ROLE_FINISH || call->role == ROLE_WAIT || lets_go(call);
}

bool timing_concerns(const struct api_call *call)
{
    return api_has_role(call, ROLES_WORK) || is_sync_point(call) || profiling_concerns(call);
}

/* Random, so that no period of the program's loops can favour one command. */
static bool is_sampled(struct tracer *tracer)
{
    uint64_t x = tracer->random;
    x ^= x << 13;
    x ^= x >> 7;
    tracer->random = x ^= x << 17;
    return (x >> 32) * sample >> 32 == 0;
}

void timing_before(struct frame *frame)
{
    const struct call_layout *layout = &layouts[frame->call.id];
    if (!api_has_role(frame->call.is, ROLES_WORK)) {
        profiling_before(frame);
    } else if (layout->queue >= 0 && is_sampled(frame->tracer) &&
               queues_has_room(frame_pointer(frame, (size_t)layout->queue))) {
        frame->timed = ++commands;
        frame->event = NULL;
        if (!frame->word[layout->event])
            frame->word[layout->event] = (uintptr_t)&frame->event;
    }
}

void timing_amend(struct frame *frame)
{
    if (!api_has_role(frame->call.is, ROLES_WORK))
        profiling_amend(frame);
    else if (frame->timed && frame->call.status == CL_SUCCESS)
        stream_fact(&frame->tracer->stream,
                    &(struct fact){.subject = frame->timed, .key = FACT_TIMED}, frame->ticks);
}

static bool hold(const struct frame *frame, const struct call_layout *layout)
{
    const cl_event *event = frame_pointer(frame, (size_t)layout->event);
    const struct held_event held = {NULL, *event, frame->timed, event != &frame->event};
    if (!held.event || (held.shared && trace_next->clRetainEvent(held.event) != CL_SUCCESS))
        return false;
    return queues_hold(frame_pointer(frame, (size_t)layout->queue), &held);
}

/* A program may poll an event instead of waiting for it. */
static bool saw_completion(const struct call *call)
{
    return call->id == API_clGetEventInfo &&
           call->arg[1].number == CL_EVENT_COMMAND_EXECUTION_STATUS &&
           value_at(&call->arg[3], 0, sizeof(cl_int)) == CL_COMPLETE;
}

void timing_done(struct frame *frame)
{
    const struct call *call = &frame->call;
    const struct call_layout *layout = &layouts[call->id];
    bool due = is_sync_point(call->is) || saw_completion(call);
    if (call->status != CL_SUCCESS)
        return;
    if (api_has_role(call->is, ROLES_WORK))
        due = (frame->timed && hold(frame, layout)) |
              (layout->blocking >= 0 && call->arg[layout->blocking].number);
    if (due)
        queues_collect(frame->tracer,
                       call->is->role == ROLE_FINISH ? frame_pointer(frame, 0) : NULL,
                       lets_go(call->is));
}
