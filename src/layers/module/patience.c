#include "layers/module/patience.h"

#include <limits.h>

#define LONG_WAIT (2 * SECOND)
#define SHORT_WAIT (10 * MILLISECOND)

enum { MEMBERS = sizeof(holds_t) * CHAR_BIT };

extern const struct layer patience_layer;

/* Of an event or a queue. */
struct dependent {
    struct attachment attachment;
    _Atomic holds_t holds;
    atomic_bool is_unset; /* it is a user event, and its own one member */
};

static const union layer_table *next;
static atomic_uint user_events, queues_made;
static atomic_uint unset[MEMBERS];
static atomic_bool calls_back, gave_up, may_overstate;
static _Thread_local unsigned callback_depth;

static struct dependent *find(enum api_type type, const void *handle)
{
    return (struct dependent *)host.find(&patience_layer, type, handle);
}

static struct dependent *attach(enum api_type type, const void *handle)
{
    return (struct dependent *)host.attach(&patience_layer, type, handle, sizeof(struct dependent));
}

holds_t patience_still(holds_t holds)
{
    for (holds_t left = holds; left; left &= left - 1)
        if (!unset[__builtin_ctzll(left)])
            holds &= ~(left & -left);
    return holds;
}

/* A queue counts as held by all that holds any of its commands, even if it is out of order. */
holds_t patience_holds(cl_command_queue handle, struct wait_list waits)
{
    if (!user_events)
        return 0;
    const struct dependent *queue = find(TYPE_QUEUE, handle);
    holds_t holds = queue ? queue->holds : 0;
    for (cl_uint i = 0; i < waits.count; i++) {
        const struct dependent *event = find(TYPE_EVENT, waits.events[i]);
        holds |= event ? event->holds : 0;
    }
    return patience_still(holds);
}

bool patience_holds_are_exact(void)
{
    return !may_overstate;
}

bool patience_is_needed(void)
{
    return calls_back || patience_still(UINT64_MAX);
}

bool patience_in_callback(void)
{
    return callback_depth;
}

cl_int patience_status(cl_event event)
{
    cl_int status = CL_QUEUED;
    return HOST_ASK(status, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS)
               ? status
               : CL_INVALID_EVENT;
}

static cl_int poll_status(cl_event event)
{
    cl_command_queue queue = NULL;
    if (HOST_ASK(queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE) && queue)
        host.driver->clFlush(queue);
    uint64_t began = now_ns();
    uint64_t limit = gave_up || callback_depth ? SHORT_WAIT : LONG_WAIT;
    cl_int status;
    for (uint64_t waited;
         !api_has_ended(status = patience_status(event)) && (waited = now_ns() - began) < limit;)
        sleep_ns(SMALLER(waited / 4, MILLISECOND));
    if (!callback_depth)
        gave_up = !api_has_ended(status);
    return status;
}

cl_int patience_await(cl_event event)
{
    KEEP_ERRNO;
    if (calls_back || callback_depth)
        return poll_status(event);
    cl_int error = host.driver->clWaitForEvents(1, &event);
    return error == CL_SUCCESS ? CL_COMPLETE : SMALLER(patience_status(event), -1);
}

static void note_holds(enum api_type type, const void *handle, holds_t holds)
{
    struct dependent *dependent = holds ? attach(type, handle) : find(type, handle);
    if (dependent)
        dependent->holds = holds;
}

void patience_note_event(cl_event event, holds_t holds)
{
    note_holds(TYPE_EVENT, event, holds);
}

static bool is_out_of_order(cl_command_queue queue)
{
    cl_command_queue_properties properties = 0;
    HOST_ASK(properties, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
    return properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

static bool may_wait_for_program(enum api_id id, const uint64_t *word)
{
    return id == API_clEnqueueNativeKernel || id == API_clEnqueueSVMFree ||
           id == API_clEnqueueWaitSemaphoresKHR || id == API_clEnqueueReadHostPipeINTEL ||
           (user_events && !command_queue(id, word));
}

static uint64_t enqueue(enum api_id id, const uint64_t *word)
{
    cl_command_queue queue = command_queue(id, word);
    if (may_wait_for_program(id, word))
        calls_back = true;
    /* Beforehand, as the place for the event may be in the wait list. */
    holds_t holds = patience_holds(queue, command_waits(id, word));
    uint64_t result = generic_call(next, id, word);
    if (generic_status(&api_calls[id], word, result) != CL_SUCCESS)
        return result;
    KEEP_ERRNO;
    /* Another queue's command may come to wait for this one long before the program flushes it. */
    if (queues_made > 1 && queue)
        host.driver->clFlush(queue);
    if (!user_events)
        return result;
    const cl_event *event = command_event_place(id, word);
    note_holds(TYPE_QUEUE, queue, holds);
    if (event)
        note_holds(TYPE_EVENT, *event, holds);
    if (holds && queue && is_out_of_order(queue))
        may_overstate = true;
    return result;
}

static uint64_t pass(enum api_id id, const uint64_t *word)
{
    if (api_calls[id].role != ROLE_NEW_QUEUE)
        return enqueue(id, word);
    queues_made++;
    return generic_call(next, id, word);
}

#define WRAPPED_ROLES (COMMAND_ROLES | API_FLAG(ROLE_NEW_QUEUE))
#define WRAPPED(id, word, from) pass(id, word)
#include "layers/wrappers.def"

static cl_event create_user_event(cl_context context, cl_int *errcode)
{
    cl_event handle = next->clCreateUserEvent(context, errcode);
    KEEP_ERRNO;
    struct dependent *event = attach(TYPE_EVENT, handle);
    if (!event) {
        if (handle)
            calls_back = true;
        return handle;
    }
    unsigned member = user_events++ % MEMBERS;
    if (unset[member]++)
        may_overstate = true;
    event->holds = API_FLAG(member);
    event->is_unset = true;
    return handle;
}

static cl_int set_user_status(cl_event handle, cl_int execution_status)
{
    struct dependent *event = find(TYPE_EVENT, handle);
    cl_int status = next->clSetUserEventStatus(handle, execution_status);
    if (status == CL_SUCCESS && event && atomic_exchange(&event->is_unset, false))
        unset[__builtin_ctzll(atomic_exchange(&event->holds, 0))]--;
    return status;
}

static cl_int set_event_callback(cl_event event, cl_int status, api_event_notify callback,
                                 void *user_data)
{
    calls_back = true;
    return next->clSetEventCallback(event, status, callback, user_data);
}

static cl_int set_mem_callback(cl_mem mem, api_mem_notify callback, void *user_data)
{
    calls_back = true;
    return next->clSetMemObjectDestructorCallback(mem, callback, user_data);
}

static void hear(const struct fact *fact)
{
    if (fact->key == FACT_CALLBACK)
        callback_depth = fact->aux ? callback_depth + 1 : callback_depth - (callback_depth > 0);
    if (command_is_unknown(fact))
        calls_back = true;
}

static bool start(union layer_table *table, const union layer_table *below)
{
    next = below;
    command_start();
    for (enum api_id id = 0; id < API_CALLS; id++)
        if (command_is(id) || (api_calls[id].count && api_calls[id].role == ROLE_NEW_QUEUE))
            table->slot[id] = wrapper_for(id);
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_status;
    table->clSetEventCallback = set_event_callback;
    table->clSetMemObjectDestructorCallback = set_mem_callback;
    return !setting_is_off(settings[SETTING_CAPTURE].text) || settings[SETTING_SERIAL].number ||
           settings[SETTING_FILL].number != FILL_NONE;
}

const struct layer patience_layer = {.start = start, .hear = hear, .serves_others = true};
