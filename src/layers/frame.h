/* One traced call, from its arguments to its result.
 *
 * The path that only records is inline, so that each wrapper folds it for its own parameters.
 * Everything else happens in hooks.
 */
#pragma once

#include "base/text.h"
#include "layers/trace.h"
#include "layers/tracer.h"

/* Bytes kept of one argument. */
enum {
    BYTES_LIMIT = 4 << 10,
    ANSWER_LIMIT = 64 << 10,
    ARRAY_LIMIT = 16 << 20,
    SOURCE_LIMIT = 256 << 20
};
enum { QUEUE_PROPERTIES_ROOM = 32 };

/* What is done for a call. The tags are TAG_HIDDEN, TAG_QUIET or 0. */
struct plan_of_call {
    bool record, text, hooks;
    uint8_t record_tag, text_tag;
};

extern __attribute__((visibility("hidden"))) struct plan_of_call trace_plans[API_CALLS];
extern __attribute__((visibility("hidden"))) const union api_table *trace_next;

struct frame {
    struct call call;
    uint64_t word[API_MAX_PARAMS]; /* the arguments that the driver gets */
    struct tracer *tracer;
    uint64_t ticks; /* at its end */
    bool answered;  /* by us, so the driver is not called */
    /* Places for outputs that we need and the program did not ask for. */
    cl_int errcode;
    uint64_t found;
    cl_event event;
    /* Only valid for calls with hooks. */
    struct text joined; /* a source's strings */
    struct text inputs, notes;
    uint64_t line;  /* the text trace's number for its unfinished line */
    uint64_t timed; /* the command's number, or 0 */
    uint64_t asked; /* a queue's properties, as the program passed them */
    bool retained;  /* the program being built, so that its log can be read */
    bool forced;    /* profiling was added to them */
    cl_queue_properties properties[QUEUE_PROPERTIES_ROOM];
};

void hooks_before(struct frame *frame);
/* Whether the call is to be made again, with other arguments. */
bool hooks_again(struct frame *frame);
void hooks_amend(struct frame *frame); /* before the outputs are captured */
void hooks_after(struct frame *frame);
void hooks_done(struct frame *frame); /* after the result is recorded */

/* The driver's argument `index`, which is a pointer or a handle. */
ALWAYS_INLINE void *frame_pointer(const struct frame *frame, size_t index)
{
    void *pointer;
    memcpy(&pointer, &frame->word[index], sizeof pointer);
    return pointer;
}

ALWAYS_INLINE void *frame_result(const struct frame *frame)
{
    void *pointer;
    memcpy(&pointer, &frame->call.result, sizeof pointer);
    return pointer;
}

/* A failure may lie in a C++ wrapper that was not inlined, so its callers are recorded too. */
struct stack_link {
    const struct stack_link *outer;
    uintptr_t address;
};
void capture_callers(struct frame *frame, const struct stack_link *link);
struct value capture_string(struct tracer *tracer, const uint8_t *string);
struct value capture_list(struct tracer *tracer, const uint8_t *list,
                          const struct api_param *param);
struct value capture_strings(struct frame *frame, size_t index);

ALWAYS_INLINE struct value capture_array(struct tracer *tracer, const uint8_t *data,
                                         uint64_t length, const struct api_param *param)
{
    if (!data)
        return (struct value){0};
    uint64_t limit = param->type == TYPE_BYTES    ? BYTES_LIMIT
                     : param->type == TYPE_ANSWER ? ANSWER_LIMIT
                                                  : ARRAY_LIMIT;
    size_t size = (size_t)SMALLER(length, limit / param->width) * param->width;
    size_t good = tracer_readable(tracer, data, size) / param->width * param->width;
    return good || !size ? (struct value){good, data} : (struct value){(uintptr_t)data, NULL};
}

ALWAYS_INLINE uint64_t frame_length(const struct frame *frame, const struct api_param *param,
                                    size_t index)
{
    return param->count ? frame->word[(int)index + param->count] : param->fixed;
}

ALWAYS_INLINE void capture_input(struct frame *frame, const struct api_param *param, size_t i)
{
    struct value *value = &frame->call.arg[i];
    const uint8_t *data = frame_pointer(frame, i);
    if (param->shape == SHAPE_VALUE)
        *value = (struct value){frame->word[i], NULL};
    else if (param->shape == SHAPE_ARRAY)
        *value = capture_array(frame->tracer, data, frame_length(frame, param, i), param);
    else if (param->shape == SHAPE_STRING)
        *value = capture_string(frame->tracer, data);
    else if (param->shape == SHAPE_LIST)
        *value = capture_list(frame->tracer, data, param);
    else if (param->shape == SHAPE_SOURCE || param->shape == SHAPE_NAMES)
        *value = capture_strings(frame, i);
    else
        *value = (struct value){data != NULL, NULL};
}

ALWAYS_INLINE void capture_output(struct frame *frame, const struct api_param *param, size_t i)
{
    struct value *value = &frame->call.arg[i];
    if (!value->number)
        return;
    uint64_t length = frame_length(frame, param, i);
    if (param->shape == SHAPE_FOUND) {
        const struct value found =
            capture_array(frame->tracer, frame_pointer(frame, i + 1), 1, &param[1]);
        length = SMALLER(length, value_at(&found, 0, param[1].width));
    }
    *value = capture_array(frame->tracer, frame_pointer(frame, i), length, param);
}

/* Only where it cannot change the result: with no array either, a NULL count is an error. */
ALWAYS_INLINE void lend_outputs(struct frame *frame, const struct api_param *param, size_t i)
{
    if (param->shape == SHAPE_ERRCODE && !frame->word[i]) {
        frame->errcode = CL_SUCCESS;
        frame->word[i] = (uintptr_t)&frame->errcode;
    }
    if (param->shape == SHAPE_FOUND && frame->word[i] && !frame->word[i + 1]) {
        frame->found = UINT64_MAX;
        frame->word[i + 1] = (uintptr_t)&frame->found;
    }
}

/* False if the call is to go untraced, for lack of memory. */
ALWAYS_INLINE bool frame_enter(struct frame *frame, enum api_id id, const struct api_call *is,
                               const void *caller)
{
    struct tracer *tracer = frame->tracer = tracer_own;
    if (UNLIKELY(!tracer) && !(tracer = frame->tracer = tracer_adopt()))
        return false;
    const struct plan_of_call *plan = &trace_plans[id];
    frame->call.id = id;
    frame->call.caller = (uintptr_t)caller;
    frame->answered = false;
#pragma GCC unroll 16
    for (size_t i = 0; i < is->count; i++)
        capture_input(frame, &is->param[i], i);
#pragma GCC unroll 16
    for (size_t i = 0; i < is->count; i++)
        lend_outputs(frame, &is->param[i], i);
    frame->call.tag = plan->record_tag;
    if (UNLIKELY(plan->hooks))
        hooks_before(frame);
    if (LIKELY(plan->record)) {
        if (UNLIKELY(!image_holds(&tracer->caller, (uintptr_t)caller)))
            tracer_meet_caller(tracer, (uintptr_t)caller, ticks_now());
        stream_enter(&tracer->stream, is, &frame->call);
    }
    return true;
}

/* Stores the driver's result, which is a status or a pointer. */
ALWAYS_INLINE void frame_take_result(struct frame *frame, const struct api_call *is,
                                     uint64_t result)
{
    const cl_int *errcode =
        is->result == RESULT_ERRCODE ? frame_pointer(frame, is->count - 1U) : NULL;
    frame->call.result = is->result == RESULT_STATUS ? 0 : result;
    frame->call.status = is->result == RESULT_STATUS ? (cl_int)(uint32_t)result
                         : errcode                   ? *errcode
                                                     : CL_SUCCESS;
}

ALWAYS_INLINE void frame_leave(struct frame *frame, enum api_id id, const struct api_call *is)
{
    const struct plan_of_call *plan = &trace_plans[id];
    frame->ticks = ticks_now();
    if (UNLIKELY(plan->hooks))
        hooks_amend(frame);
#pragma GCC unroll 16
    for (size_t i = 0; i < is->count; i++)
        if (format_has_output(&is->param[i], frame->call.status))
            capture_output(frame, &is->param[i], i);
    if (UNLIKELY(plan->hooks))
        hooks_after(frame);
    if (UNLIKELY(frame->call.status != CL_SUCCESS) && is->role != ROLE_QUERY && plan->record)
        capture_callers(frame, __builtin_frame_address(0));
    if (LIKELY(plan->record))
        stream_leave(&frame->tracer->stream, is, &frame->call, frame->ticks);
    if (UNLIKELY(plan->hooks))
        hooks_done(frame);
}
