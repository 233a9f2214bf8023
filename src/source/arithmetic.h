/* Constant integer expressions, as in #if and in the length of an array. */
#pragma once

#include "source/token.h"

/* False if `tokens` hold anything but numbers, brackets and operators, or divide by zero. */
bool arithmetic_value(struct phrase tokens, int64_t *value);
