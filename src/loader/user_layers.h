/* The layers that OPENCL_LAYERS and .lay files name, by the cl_loader_layers specification. */
#pragma once

#include "api/table.h"

/* Loads the user's layers on top of `inner`, and returns the outermost table. */
const union api_table *user_layers_start(const union api_table *inner);
/* Opens one without starting it. Returns NULL, or why it is no layer. */
const char *user_layers_check(const char *library);
