/* The real type of memory that a kernel takes as bytes. OpenCV passes every matrix as
 * `global uchar *`, adds an offset in bytes, and casts the sum. */
#pragma once

#include "source/declaration.h"

/* The type to which `body` casts the pointer `name` and those made from it: `declared` if it never
 * casts them, and the opaque type if its casts disagree. */
const struct element *casts_of(struct scope *scope, const struct token *name,
                               const struct element *declared, struct phrase body);
