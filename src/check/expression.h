/* The little language of rules.def: C's operators on a failed call's values.
 *
 * An operand is a parameter (`size`; for a pointer, whether it is not NULL), an element
 * (`local[0]`, or `local[d]` for any dimension), a constant (`CL_MEM_READ_ONLY`), or a property
 * (`buffer.size`; operands.c lists them). What is not known makes the whole unknown, so the rule
 * does not apply.
 */
#pragma once

#include "check/operands.h"

bool expression_holds(const struct scope *scope, const char *condition);
/* Fills in each {expression}; {@name} is a parameter as a trace shows it. Kept. */
const char *expression_fill(const struct scope *scope, const char *template);
