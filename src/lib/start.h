/* Once-only start-up. */
#pragma once

#include <stdatomic.h>

#include "api/table.h"

/* The table that calls enter when no shortcut serves them. Until start-up is done, its functions
 * call lib_start. */
extern __attribute__((visibility("hidden"))) const union api_table *_Atomic lib_entry;
extern const union api_table lib_exports;

/* The table for this call, which goes to the driver of `object` if that is not NULL. */
const union api_table *lib_start(const void *object);
