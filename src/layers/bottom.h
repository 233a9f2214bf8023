/* The table under the innermost layer. */
#pragma once

#include "layers/layer.h"

/* The dispatch table that a chain ends in. */
struct chain_end {
    const union api_table *table;
    size_t slots;                                     /* that it has; any of them may be NULL */
    bool changes;                                     /* its functions may be replaced later */
    const char *(*device_place)(cl_device_id device); /* for FACT_DEVICE_PLACE; may be NULL */
};

/* Fills every slot: with the end's function, or with one that fails with CL_INVALID_OPERATION. */
void bottom_fill(union layer_table *table, const struct chain_end *end);

/* By the end's function of that name; "" without one. */
const char *bottom_device_place(cl_device_id device);

/* Each driver has its own version of a function that is obtained by address. Whoever enters the
 * chain with such a call says here where it is to come out. */
extern THREAD_LOCAL api_function bottom_target;
