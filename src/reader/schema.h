/* The table of calls that a recording carries, read back. */
#pragma once

#include "base/text.h"
#include "format/call.h"

/* Where analysis finds the parameters that it needs most; -1 if the call has none. */
struct call_layout {
    int8_t queue, kernel, size, region, blocking, event, global, local;
    uint16_t handles; /* a bit for each input that holds handles */
    uint16_t outputs; /* and for each output */
    uint32_t name;    /* the same number for the same name in all of a recording's schemas */
};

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
