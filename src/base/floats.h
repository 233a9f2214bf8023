/* Floating-point numbers as text, in any locale. */
#pragma once

#include "base/text.h"

/* With the fewest digits that tell it from its neighbours, as a float if `is_single`. */
void floats_add(struct text *text, double value, bool is_single);
