/* Names of OpenCL's constants. */
#pragma once

#include "api/calls.h"

struct api_constant {
    uint16_t name_at; /* for api_constant_name */
    uint8_t type;
    uint8_t answer; /* for a query or a property: the type of its value's elements */
    uint8_t width;  /* and their size; 0 means the size of a pointer */
    int64_t value;
};

extern const struct api_constant api_constants[];
extern const size_t api_constant_count;

const char *api_constant_name(const struct api_constant *constant);
/* NULL if there is none. Names match in any letter case. */
const struct api_constant *api_constant(enum api_type type, int64_t value);
const struct api_constant *api_constant_named(enum api_type type, const char *name);
