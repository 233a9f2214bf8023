/* The layers of the library: those that local.mk lists, in its order. */
#pragma once

#include "layers/bottom.h"

/* Starts those that the settings ask for. Returns the table to call: the end's own if none. */
const union api_table *builtin_start(const struct chain_end *end);
