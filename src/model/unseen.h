/* What may have happened out of sight: in an extension function whose signature is not known, or
 * in a call that did not return. */
#pragma once

#include "format/format.h"

/* What a function may do. */
struct effects {
    uint64_t makes; /* a set of types that it creates or retains; TYPE_POINTER for allocations */
    bool sets_arguments;
};

/* For each effect, the name of the first function that may have had it, or NULL. */
struct unseen {
    const char *maker[BASES];
    const char *argument_setter;
};

/* Judged by the name, which in OpenCL says what a function does and to what. */
struct effects unseen_effects(const char *function);
/* The name must last as long as `unseen`. */
void unseen_add(struct unseen *unseen, const char *function, struct effects effects);
