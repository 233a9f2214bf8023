/* Who the devices are, and which of them programs see. */
#pragma once

#include "loader/loader.h"

enum { DEVICES_LIMIT = 256 }; /* of one platform */

struct device {
    cl_device_id id;
    struct platform *platform;
    size_t index; /* across all platforms, before any selection */
    cl_device_type type;
    cl_uint vendor;
    const char *name;
    const char *pci, *uuid; /* empty if unknown */
    bool shown;
};

#define FOR_EACH_DEVICE(each, list) \
    for (size_t each##_at = 0; each##_at < (list)->count; each##_at++) \
        for (struct device * (each) = (list)->platform[each##_at]->device; \
             (each) && (each) < (list)->platform[each##_at]->device + \
                                    (list)->platform[each##_at]->device_count; \
             (each)++)

/* Fills in each platform's devices. */
void devices_describe(const struct shown *shown);
/* False if the driver has no answer of exactly that size. */
bool device_info(const struct device *device, cl_device_info param, size_t size, void *value);
const char *device_string(const struct device *device, cl_device_info param); /* or empty */
const char *device_type_name(cl_device_type type);
bool device_has_extension(const char *extensions, const char *name);
/* Whether two platforms offer the same card. */
bool device_is_twin(const struct device *a, const struct device *b);

/* Applies OCL_DEVICES and OCL_BIND, and recounts each platform's devices. */
void devices_select(const struct shown *shown);
/* clGetDeviceIDs under that selection. */
cl_int devices_list(const struct platform *platform, cl_device_type type, cl_uint room,
                    cl_device_id *devices, cl_uint *found);
