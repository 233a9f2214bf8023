/* Who the devices are, and which of them programs see. */
#pragma once

#include "loader/shown.h"

enum { DEVICES_LIMIT = 256 }; /* of one platform */

struct device {
    cl_device_id id;
    struct platform *platform;
    size_t index; /* across all platforms, before any selection */
    cl_device_type type;
    cl_uint vendor;
    const char *name;
    const char *pci;  /* in a form of pci.h; empty if unknown */
    const char *uuid; /* empty if unknown */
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
/* "device 1, pci:0000:3b:00.0, uuid:...", with what is known of those. Kept. */
const char *devices_place(cl_device_id id);
/* False if the driver has no answer of exactly that size. */
bool device_info(const struct device *device, cl_device_info param, size_t size, void *value);
const char *device_string(const struct device *device, cl_device_info param); /* or empty */
const char *device_type_name(cl_device_type type);
bool device_has_extension(const char *extensions, const char *name);
/* Whether two platforms may be offering the same card, and whether they surely are. These differ
 * for cards whose addresses differ only in a PCI domain that a driver does not report. */
bool device_may_be_twin(const struct device *a, const struct device *b);
bool device_is_twin(const struct device *a, const struct device *b);

/* clGetDeviceIDs for the devices that are shown. */
cl_int devices_list(const struct platform *platform, cl_device_type type, cl_uint room,
                    cl_device_id *devices, cl_uint *found);
