/* The little language of rules.def, on a failed call's values.
 *
 * An operand is a number, a parameter (`size`; for a pointer, whether it is not NULL), an element
 * (`local[0]`, or `local[d]` for any dimension), a constant (`CL_MEM_READ_ONLY`), a property
 * (`buffer.size`; operands.c lists them) or a function (`has_any(flags, A | B)`; expression.c lists
 * them). The operators are ! * + - < <= > >= == != | && and ||, and they bind as in C. Numbers are
 * unsigned, and stop at 0 and at the largest instead of wrapping around.
 *
 * What is not known makes the whole unknown, so the rule does not apply; but || holds if either
 * side is known to.
 */
#pragma once

#include "check/operands.h"

bool expression_holds(const struct scope *scope, const char *condition);
/* Fills in each {expression}; {@name} is a parameter as a trace shows it. Kept. */
const char *expression_fill(const struct scope *scope, const char *template);

typedef VECTOR(struct operand_name) operand_names_t;

/* These two add the names that are used, and return whether the text is well formed. */
bool expression_names(const char *condition, operand_names_t *names);
bool expression_names_in_template(const char *template, operand_names_t *names);
