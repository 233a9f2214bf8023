/* The candidates that discovery found, and the drivers among them. */
#pragma once

#include "loader/driver.h"

struct loader {
    struct candidates found;
    struct driver *driver; /* those that are to be loaded, in the order of discovery */
    size_t count;
};

extern struct loader loader;

/* After config_load, once. It loads nothing. */
void loader_gather(void);
/* After loading: tells the user, in a line each, about the drivers that they would miss. */
void loader_report(void);
/* In a child forked halfway through start-up: drops the half, so that it can begin again. */
void loader_forget(void);
