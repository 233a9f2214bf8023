/* One call with its data, as it is captured in the program or read back from a recording. */
#pragma once

#include "format/format.h"

/* A plain value is `number`. For arrays and strings, `data` holds `number` bytes; if `data` is
 * NULL, `number` is the pointer that was passed: NULL, or one that could not be read. Until an
 * output is written, `number` says whether there is a place for it. */
struct value {
    uint64_t number;
    const uint8_t *data;
};

struct call {
    const struct api_call *is;
    uint32_t id;  /* the index of `is` in its table */
    uint32_t tag; /* TAG_HIDDEN, TAG_QUIET, TAG_INJECTED */
    cl_int status;
    uint64_t caller, result;
    uint64_t start, end; /* nanoseconds */
    struct value arg[API_MAX_PARAMS];
};

/* Calls step(arguments..., param, index) for each parameter of `is`. The loop is unrolled only if
 * the compiler knows the description, as then each step folds to a few instructions. */
#define CALL_EACH_PARAM(is, step, ...) \
    do { \
        if (__builtin_constant_p((is)->count)) { \
            _Pragma("GCC unroll 16") for (size_t i_ = 0; i_ < (is)->count; i_++) \
                step(__VA_ARGS__, &(is)->param[i_], i_); \
        } else { \
            for (size_t i_ = 0; i_ < (is)->count; i_++) \
                step(__VA_ARGS__, &(is)->param[i_], i_); \
        } \
    } while (0)

struct fact {
    uint64_t subject; /* a handle */
    uint64_t key;
    uint64_t aux; /* a device, or the index of a kernel's argument */
    struct value value;
};

static inline size_t value_size(const struct value *value)
{
    return value->data ? (size_t)value->number : 0;
}

/* The element at `index`, of at most 8 bytes; 0 past the end. */
static inline uint64_t value_at(const struct value *value, size_t index, size_t width)
{
    uint64_t number = 0;
    if (!value->data || (index + 1) * width > value->number)
        return 0;
    if (width >= sizeof number)
        memcpy(&number, value->data + index * width, sizeof number);
    else if (width == sizeof(uint32_t))
        memcpy(&number, value->data + index * width, sizeof(uint32_t));
    else
        memcpy(&number, value->data + index * width, width);
    return number;
}

/* How many values parameter `i` holds, and each of them. */
static inline size_t call_length(const struct call *call, int i)
{
    const struct api_param *param = &call->is->param[i];
    if (param->shape == SHAPE_VALUE)
        return 1;
    return call->arg[i].data && param->width ? (uint32_t)call->arg[i].number / param->width : 0;
}

static inline uint64_t call_item(const struct call *call, int i, size_t index)
{
    const struct api_param *param = &call->is->param[i];
    return param->shape == SHAPE_VALUE ? call->arg[i].number
                                       : value_at(&call->arg[i], index, param->width);
}

static inline bool call_failed(const struct call *call)
{
    return call->status != CL_SUCCESS || (call->is->role == ROLE_ALLOC && !call->result);
}

static inline bool call_is_shown(const struct call *call)
{
    return !(call->tag & TAG_HIDDEN) && (!(call->tag & TAG_QUIET) || call_failed(call));
}
