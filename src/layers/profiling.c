/* Turns profiling on for every queue, and hides that, and the events we hold, from the program. */
#include "layers/hooks.h"
#include "layers/queues.h"

enum { PROPERTIES = 2 }; /* the parameter, in every call that creates a queue */

/* The queries whose answers timing could change are all about objects that events keep alive. */
bool profiling_concerns(const struct api_call *call)
{
    unsigned about = call->param[0].type;
    return call->role == ROLE_NEW_QUEUE ||
           (call->role == ROLE_QUERY && call->param[1].type == TYPE_NAME &&
            (about == TYPE_EVENT || about == TYPE_QUEUE || about == TYPE_CONTEXT ||
             about == TYPE_MEM || about == TYPE_KERNEL));
}

static bool takes_list(const struct frame *frame)
{
    return frame->call.is->param[PROPERTIES].shape == SHAPE_LIST;
}

/* The place of the flags in a list of properties, or that of its end. */
static size_t flags_at(const struct value *list)
{
    size_t at = 0;
    for (uint64_t key;
         (key = value_at(list, at, sizeof(cl_queue_properties))) && key != CL_QUEUE_PROPERTIES;)
        at += 2;
    return at;
}

static uint64_t asked_flags(const struct frame *frame)
{
    const struct value *asked = &frame->call.arg[PROPERTIES];
    return takes_list(frame) ? value_at(asked, flags_at(asked) + 1, sizeof(cl_queue_properties))
                             : asked->number;
}

static void force(struct frame *frame)
{
    const struct value *asked = &frame->call.arg[PROPERTIES];
    uint64_t flags = asked_flags(frame);
    bool copyable = asked->data
                        ? asked->number + 4 * sizeof *frame->properties <= sizeof frame->properties
                        : !asked->number;
    if (flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE) ||
        (takes_list(frame) && !copyable))
        return;
    frame->forced = true;
    frame->asked = frame->word[PROPERTIES];
    frame->word[PROPERTIES] = flags | CL_QUEUE_PROFILING_ENABLE;
    if (!takes_list(frame))
        return;
    memset(frame->properties, 0, sizeof frame->properties);
    if (asked->data)
        memcpy(frame->properties, asked->data, value_size(asked));
    frame->properties[flags_at(asked)] = CL_QUEUE_PROPERTIES;
    frame->properties[flags_at(asked) + 1] = frame->word[PROPERTIES];
    frame->word[PROPERTIES] = (uintptr_t)frame->properties;
}

/* Some devices refuse profiling. And any error must be the one for the program's own arguments. */
bool profiling_again(struct frame *frame)
{
    if (!frame->forced || frame->call.result)
        return false;
    frame->forced = false;
    frame->word[PROPERTIES] = frame->asked;
    return true;
}

static void remember(const struct frame *frame)
{
    const struct value *asked = &frame->call.arg[PROPERTIES];
    uint64_t flags = asked_flags(frame);
    struct queue_traits traits = {
        .timed = frame->forced || flags & CL_QUEUE_PROFILING_ENABLE,
        .out_of_order = flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        .forced = frame->forced,
        .listed = takes_list(frame),
    };
    if (traits.forced && asked->data) {
        memcpy(traits.asked, asked->data, value_size(asked));
        traits.asked_size = value_size(asked) + sizeof *traits.asked;
    }
    queues_add(frame_result(frame), &traits);
}

/* The parameters of these queries. */
enum { SUBJECT, KEY, SIZE, VALUE, SIZE_RET };

static void answer_with_asked(struct frame *frame, const struct queue_traits *traits)
{
    size_t size = 0;
    size_t *size_ret = frame_pointer(frame, SIZE_RET);
    if (trace_next->clGetCommandQueueInfo(frame_pointer(frame, SUBJECT), CL_QUEUE_PROPERTIES_ARRAY,
                                          0, NULL, &size) != CL_SUCCESS)
        return;
    bool fits = !frame->word[VALUE] || frame->word[SIZE] >= traits->asked_size;
    if (fits && frame->word[VALUE])
        memcpy(frame_pointer(frame, VALUE), traits->asked, traits->asked_size);
    if (fits && size_ret)
        *size_ret = traits->asked_size;
    hooks_answer(frame, fits ? CL_SUCCESS : CL_INVALID_VALUE);
}

static bool is_on_forced_queue(cl_event event)
{
    cl_command_queue queue = NULL;
    trace_next->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue,
                               NULL);
    return queues_forced(queue);
}

static bool counts_references(uint64_t key)
{
    return key == CL_EVENT_REFERENCE_COUNT || key == CL_QUEUE_REFERENCE_COUNT ||
           key == CL_CONTEXT_REFERENCE_COUNT || key == CL_MEM_REFERENCE_COUNT ||
           key == CL_KERNEL_REFERENCE_COUNT;
}

void profiling_before(struct frame *frame)
{
    const struct queue_traits *traits;
    if (!profiling_concerns(frame->call.is))
        return;
    uint64_t key = frame->word[KEY];
    if (frame->call.is->role == ROLE_NEW_QUEUE)
        force(frame);
    else if (counts_references(key))
        queues_collect(frame->tracer, NULL, false);
    else if (key == CL_QUEUE_PROPERTIES_ARRAY &&
             (traits = queues_forced(frame_pointer(frame, SUBJECT))) && traits->listed)
        answer_with_asked(frame, traits);
    else if (frame->call.id == API_clGetEventProfilingInfo &&
             is_on_forced_queue(frame_pointer(frame, SUBJECT)))
        hooks_answer(frame, CL_PROFILING_INFO_NOT_AVAILABLE);
}

void profiling_amend(struct frame *frame)
{
    if (frame->call.status != CL_SUCCESS || !profiling_concerns(frame->call.is))
        return;
    if (frame->call.is->role == ROLE_NEW_QUEUE) {
        remember(frame);
        return;
    }
    uint64_t key = frame->word[KEY];
    if (!frame->word[VALUE])
        return;
    if (key == CL_QUEUE_PROPERTIES && queues_forced(frame_pointer(frame, SUBJECT))) {
        cl_command_queue_properties *flags = frame_pointer(frame, VALUE);
        *flags &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
    } else if (key == CL_EVENT_REFERENCE_COUNT && queues_shares(frame_pointer(frame, SUBJECT))) {
        cl_uint *count = frame_pointer(frame, VALUE);
        --*count;
    }
}
