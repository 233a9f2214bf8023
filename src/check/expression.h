/* The little language of rules.def: C's operators on a failed call's values.
 *
 * An operand is a parameter (`size`; for a pointer, whether it is not NULL), an element
 * (`local[0]`, or `local[d]` for any dimension), a constant (`CL_MEM_READ_ONLY`), or a property
 * (`buffer.size`; operands.c lists them). What is not known makes the whole unknown, so the rule
 * does not apply.
 */
#pragma once

#include "model/model.h"

struct scope {
    struct model *model;
    const struct open_call *open;
    unsigned dimension;
};

struct operand {
    bool known;
    uint64_t number;
    const char *text; /* if it reads better than the number */
};

bool expression_holds(const struct scope *scope, const char *condition);
/* Fills in each {expression}; {@name} is a parameter as a trace shows it. Kept. */
const char *expression_fill(const struct scope *scope, const char *template);

/* operands.c. `property` is NULL for the name alone. */
struct operand operand_get(const struct scope *scope, const char *name, const char *property);
/* arguments.c: the declaration of a kernel's argument, from the driver or else from the source. */
struct declaration {
    const char *name, *type; /* NULL if unknown */
    uint64_t size;           /* that clSetKernelArg needs; 0 if unknown or local */
    bool is_local, is_memory;
};
struct declaration arguments_declaration(struct model *model, uint64_t kernel, uint64_t index);
