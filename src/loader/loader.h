/* Start-up: from the settings to the platforms that programs see. */
#pragma once

#include "loader/driver.h"

struct shown {
    struct platform **platform;
    size_t count;
    struct platform *chosen; /* what a NULL platform stands for */
    bool filtered;           /* OCL_DEVICES or OCL_BIND is at work */
};

struct loader {
    const union api_table *exports;
    struct candidates found;
    struct driver *driver; /* those that were to be loaded, in the order of discovery */
    size_t count;
    const char *trial; /* what became of the trial load, in words */
};

extern struct loader loader;

/* After config_load, once. `exports` holds the functions that the lookups hand out. */
void loader_start(const union api_table *exports);
/* Tells the user, in a line each, about the drivers that they would miss. */
void loader_report(void);
/* In a child forked halfway through start-up: drops the half, so that it can begin again. */
void loader_forget(void);
/* Empty until loader_start has finished. */
const struct shown *loader_shown(void);
/* The platform for an id or for NULL; NULL if there is none. */
struct platform *loader_platform(cl_platform_id id);

/* For loader_start: sorts and filters the loaded drivers' platforms. */
void platforms_arrange(void);
