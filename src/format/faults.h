/* The rules of OCL_INJECT: CALLS:ERROR[:N | :N+], separated by commas. */
#pragma once

#include "api/calls.h"
#include "base/common.h"

struct fault {
    cl_int error;
    uint64_t first, last; /* of the matching calls, counted from 1 */
    bool matches[API_CALLS];
};

/* Reads one rule. Returns NULL, or what is wrong with it. */
const char *fault_parse(const char *text, struct fault *fault);
