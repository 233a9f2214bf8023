/* The platforms that drivers have offered. */
#pragma once

#include "loader/driver.h"

struct device;

struct device_counts {
    cl_uint gpus, cpus, total;
};

struct platform {
    struct platform *next; /* of all that were added */
    cl_platform_id id;
    struct driver *driver;
    union api_table *table; /* every slot can be called */
    bool has_lookup;        /* the driver fills clGetExtensionFunctionAddressForPlatform */
    const char *suffix;
    size_t order;                /* of discovery */
    struct device_counts counts; /* zero unless something has needed them */
    struct device *device;       /* filled by devices_describe */
    size_t device_count;
};

/* From any thread. */
void platform_add(struct platform *platform);
void platform_forget_all(void);
/* The platform with this id, or NULL. Never reads through `id`. */
struct platform *platform_find(cl_platform_id id);
/* A platform whose dispatch table the object carries, or NULL. */
struct platform *platform_of_object(const void *object);
/* An extension function from the platform's own driver, or NULL. */
void *platform_extension(const struct platform *platform, const char *name);

static inline bool platform_table_is_icd2(const union api_table *theirs)
{
    return (uintptr_t)theirs->slot[API_clGetPlatformIDs] == API_ICD2_TAG;
}
