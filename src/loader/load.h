/* The order and the overlap of drivers' start-up. The library and its trial both run this. */
#pragma once

#include "loader/driver.h"

/* Why start-up may have to ask drivers for more than their platforms. Asking for devices starts
 * threads in some drivers and installs signal handlers, so it waits until something needs it. */
struct needs {
    bool sorting;      /* of platforms that OCL_DRIVERS does not put in order */
    bool counts;       /* of every platform's devices */
    bool descriptions; /* of every device */
};

/* Opens the drivers in this order and asks them for their platforms. */
void load_drivers(struct driver *const *order, size_t count, bool overlap);
/* Then counts the devices of those drivers for which it matters. */
void load_device_counts(struct driver *const *order, size_t count, struct needs needs);
