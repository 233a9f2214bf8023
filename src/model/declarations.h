/* What a kernel's argument is. Most drivers tell only after -cl-kernel-arg-info, so the rest comes
 * from the kernel's declaration, where that is plain enough to leave no doubt. */
#pragma once

#include "model/object.h"

struct declaration {
    const char *name, *type; /* NULL if unknown; kept */
    uint64_t size;           /* that clSetKernelArg needs; 0 if unknown or local */
    bool is_local, is_memory;
    bool is_input; /* memory that the kernel cannot write; false if that is not known */
};

/* `kernel` may be NULL. `word` is the size of the process's pointers. */
struct declaration declaration_of(const struct model_object *kernel, uint64_t index, unsigned word);
/* Of a built-in scalar or vector; otherwise 0. */
uint64_t declaration_type_size(const char *type);
/* Lets the renderer print its scalars by type (format/scalars.h). */
void declarations_name_scalars(struct model_object *kernel, struct objects *objects);
