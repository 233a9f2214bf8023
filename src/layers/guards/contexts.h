/* What guards need to know of a context. */
#pragma once

#include "layers/guards/guarded.h"

struct guarded_context {
    struct attachment attachment;
    const char *refusal; /* why none of its memory gets guards, or NULL */
    uint64_t memory, largest_allocation;
    bool is_host; /* that is a CPU, which works in the host's memory and runs native kernels */
    /* What a sub-buffer adds to its count of references, plus one; 0 until that has been seen. */
    atomic_uint weight_of_part;
    atomic_uint surplus; /* references that the program would not have caused without guards */
};

void contexts_start(union layer_table *table, const union layer_table *next);
/* NULL if its creation was not seen. */
struct guarded_context *contexts_find(cl_context context);
/* Why memory of that size gets no guards, or NULL if it can. `context` may be NULL. */
const char *contexts_refusal(const struct guarded_context *context, size_t size);
