/* The device that launches run on. Calls go straight to its driver, past every layer. */
#pragma once

#include "format/captured.h"
#include "loader/devices.h"

struct target {
    const struct device *device;
    const union api_table *cl;
    const char *platform, *driver_version;
    cl_context context;
    cl_command_queue queue;
};

/* Loads the drivers that `what` calls for (replay/worker.h). False, with the reason, if that leaves
 * no device. */
bool targets_load(const char *library, const char *what, struct text *reason);
/* The device for a launch that was captured on `original`, or NULL with the reason. Of several, one
 * that is not the original is preferred. */
const struct target *target_for(const struct captured_device *original, struct text *reason);
bool target_is_of_vendor(const struct target *target, const struct captured_device *original);
/* Whether it is the same model under the same platform. */
bool target_is_like(const struct target *target, const struct captured_device *original);
/* A numeric property of up to 8 bytes; 0 if the device does not know it. */
uint64_t target_number(const struct target *target, cl_device_info param);
/* True if `status` is success; otherwise adds "WHAT fails with CL_..." to `reason`. */
bool target_accepts(cl_int status, const char *what, struct text *reason);
