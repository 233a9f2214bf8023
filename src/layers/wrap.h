/* The body of a tracing wrapper, for core and extension functions alike. */
#pragma once

#include "layers/frame.h"

/* A copy that the compiler can see, so that it folds away. */
static const struct api_call described[API_CALLS] = {
#include "api/described.def"
};

#define STORE_ARG(i, type, name, meaning) \
    frame.word[i] = 0; \
    API_IF_NAMED(name, memcpy(&frame.word[i], &(name), sizeof(type)));
#define LOAD_ARG(i, type, name, meaning) \
    API_IF_NAMED(name, memcpy(&(name), &frame.word[i], sizeof(type)));

#define WORD_OF_STATUS(call) (uint32_t)(call)
#define WORD_OF_ERRCODE(call) (uintptr_t)(call)
#define WORD_OF_ADDRESS(call) (uintptr_t)(call)
#define WORD_OF_NOTHING(call) ((call), 0)
#define RETURN_STATUS return frame.call.status
#define RETURN_ERRCODE return frame_result(&frame)
#define RETURN_ADDRESS return frame_result(&frame)
#define RETURN_NOTHING

#define WRAP(id, function, caller, kind, ...) \
    struct frame frame; \
    API_EACH(STORE_ARG, API_BLANK, __VA_ARGS__) \
    bool traced = frame_enter(&frame, id, &described[id], caller); \
    while (!traced || !frame.answered) { \
        API_EACH(LOAD_ARG, API_BLANK, __VA_ARGS__) \
        frame_take_result(&frame, &described[id], \
                          WORD_OF_##kind((function)(API_ARGS(__VA_ARGS__)))); \
        if (!traced || described[id].role != ROLE_NEW_QUEUE || !hooks_again(&frame)) \
            break; \
    } \
    if (LIKELY(traced)) \
        frame_leave(&frame, id, &described[id]); \
    RETURN_##kind;
