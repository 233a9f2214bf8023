/* Drivers, their platforms, and loading them. */
#pragma once

#include <stdatomic.h>

#include "api/calls.h"
#include "discover/candidate.h"

struct device;

struct platform {
    struct platform *next; /* of all that any driver has offered */
    cl_platform_id id;
    struct driver *driver;
    union api_table *table; /* every slot can be called */
    const char *suffix;
    size_t order;
    cl_uint gpus, cpus, total;
    atomic_bool awake; /* it has been asked for devices, which is when some drivers really start */
    struct device *device; /* filled by devices_describe */
    size_t device_count;
};

struct driver {
    struct candidate *from;
    struct driver *elder; /* the copy before it in the order of discovery */
    void *handle;
    void *(*lookup)(const char *name);
    cl_int (*list)(cl_uint room, cl_platform_id *platforms, cl_uint *found);
    struct platform *platform;
    size_t platform_count;
    uint64_t load_ns;
    _Atomic uint64_t *busy; /* in a trial: when its present step began, or 0 */
    bool tried;
    bool program_clash;  /* it lost a library clash to the program, not to another driver */
    atomic_bool claimed; /* by the thread that asks it for platforms */
};

/* Opens the drivers in this order and asks them for their platforms. */
void drivers_load(struct driver *const *order, size_t count, bool overlap);
/* Whether this thread is doing that, so that a call from it is a driver calling back. */
extern THREAD_LOCAL bool driver_thread;

void driver_open(struct driver *driver, size_t images_before);
void driver_enumerate(struct driver *driver);
void driver_count_devices(struct driver *driver);
/* The platform with this id, or NULL. Never reads through `id`. */
struct platform *driver_platform(cl_platform_id id);
void driver_forget_platforms(void);
/* An extension function from the platform's own driver, or NULL. */
void *driver_extension(const struct platform *platform, const char *name);
