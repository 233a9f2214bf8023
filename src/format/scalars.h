/* The types of a kernel's arguments as one string, and the text of a value of such a type. */
#pragma once

#include "api/declaration.h"
#include "base/text.h"
#include "format/call.h"

enum { SCALARS_LIMIT = 256 }; /* arguments */

/* Adds the next argument, by the name of its type or by its declaration. */
void scalars_add(struct text *types, struct source_span declared);
/* "0.25" or "(1, 2)". False unless the argument has a plain type of the value's size. */
bool scalars_render(struct text *out, const char *types, uint64_t index, const struct value *value);
