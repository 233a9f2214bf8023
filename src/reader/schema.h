/* The table of calls that a recording carries, read back. */
#pragma once

#include "base/text.h"
#include "format/call.h"

/* Where a call has the parameters that are needed too often to be looked up by name; -1 if it has
 * none. */
struct call_layout {
    int8_t queue, kernel, index, value, size, region, ptr, blocking, event, global, local, callback;
    int8_t wait;      /* the events that it waits for, whatever their name */
    uint16_t handles; /* a bit for each input that holds handles */
    uint16_t outputs; /* and for each output */
    uint32_t name;    /* the same number for the same name in all of a recording's schemas */
};

/* The plain value at such a place, or 0. */
static inline uint64_t call_number_at(const struct call *call, int at)
{
    return at < 0 ? 0 : call->arg[at].number;
}

/* The plain value of the parameter of that name, or 0. */
static inline uint64_t call_number(const struct call *call, struct api_name name)
{
    return call_number_at(call, api_param_index(call->is, name));
}

static inline bool call_has(const struct call *call, struct api_name name)
{
    return api_param_index(call->is, name) >= 0;
}

/* Visits the index of each parameter in a layout's set. */
#define FOR_EACH_PARAM(at, set) \
    for (int at##_left = (set), (at) = 0; \
         at##_left && ((at) = __builtin_ctz((unsigned)at##_left), true); \
         at##_left &= at##_left - 1)

struct schema {
    struct schema *next;
    uint64_t hash;
    uint32_t count;
    struct api_call *call;
    struct api_param *params; /* API_MAX_PARAMS for each call; the unused ones are zero */
    struct call_layout *layout;
};

struct call_layout schema_layout(const struct api_call *call);
/* NULL if the bytes are no valid schema. */
struct schema *schema_read(const uint8_t *data, size_t size);
void schema_free(struct schema *schema);
