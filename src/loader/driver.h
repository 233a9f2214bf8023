/* A driver library that is to be loaded. */
#pragma once

#include <stdatomic.h>

#include "api/calls.h"
#include "discover/candidate.h"

struct platform;

struct driver {
    struct candidate *candidate;
    struct driver *elder; /* the copy before it in the order of discovery */
    void *handle;
    void *(*lookup)(const char *name);
    cl_int (*list)(cl_uint room, cl_platform_id *platforms, cl_uint *found);
    struct platform *platform;
    size_t platform_count;
    uint64_t load_ns;
    bool same_thread;    /* its first query must come from the thread that opened it */
    bool tried;          /* opening it has been considered */
    bool program_clash;  /* it lost a library clash to the program, not to another driver */
    atomic_bool claimed; /* by the thread that asks it for platforms */
    atomic_bool awake;   /* it has been asked for devices, which is when some really start */
};

/* Is told of each step of a driver's start-up, on the thread that takes it. */
struct driver_watcher {
    void (*begin)(const struct driver *driver);
    void (*end)(const struct driver *driver);
};

extern const struct driver_watcher *driver_watcher; /* or NULL */
/* Whether this thread is starting drivers, so that a call from it is a driver calling back. */
extern THREAD_LOCAL bool driver_thread;

/* A step is a stretch in which the driver's code may crash or hang. Returns the time. */
uint64_t driver_begin_step(const struct driver *driver);
void driver_end_step(struct driver *driver, uint64_t began);
