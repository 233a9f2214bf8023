/* Once-only start-up. */
#pragma once

#include <stdatomic.h>

#include "api/table.h"

/* The library as programs see it. */
struct lib_face {
    /* The table that calls enter when no shortcut serves them. Start-up sets it when it is done. */
    const union api_table *_Atomic entry;
    const union api_table *exports;
};

/* The table for this call, which goes to the driver of `object` if that is not NULL. */
const union api_table *lib_start(const void *object, struct lib_face *face);
