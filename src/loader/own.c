#include "loader/own.h"

#include "loader/clean.h"
#include "loader/devices.h"
#include "loader/lookup.h"
#include "loader/route.h"

cl_int own_clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *found)
{
    const struct shown *shown = shown_get();
    if (platforms ? !room : !found)
        return CL_INVALID_VALUE;
    if (found)
        *found = (cl_uint)shown->count;
    for (size_t i = 0; platforms && i < SMALLER(room, shown->count); i++)
        platforms[i] = shown->platform[i]->id;
    return shown->count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int own_clGetPlatformInfo(cl_platform_id platform, cl_platform_info param, size_t size,
                             void *value, size_t *size_ret)
{
    const struct platform *own = shown_platform(platform);
    return own ? own->table->clGetPlatformInfo(own->id, param, size, value, size_ret)
               : CL_INVALID_PLATFORM;
}

cl_int own_clUnloadPlatformCompiler(cl_platform_id platform)
{
    const struct platform *own = shown_platform(platform);
    return own ? own->table->clUnloadPlatformCompiler(own->id) : CL_INVALID_PLATFORM;
}

cl_int own_clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

void *own_clGetExtensionFunctionAddress(const char *name)
{
    return lookup_on_any_platform(name);
}

void *own_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return lookup_on_platform(platform, name);
}

/* If start-up did not ask a driver for devices, the program's first question is its last step. */
struct waking {
    struct driver *driver; /* NULL if it was awake */
    uint64_t began;
};

static struct waking begin_waking(struct driver *driver)
{
    if (driver->awake || driver_thread || atomic_exchange(&driver->awake, true))
        return (struct waking){0};
    return (struct waking){driver, driver_begin_step(driver)};
}

static void end_waking(const struct waking *waking)
{
    if (waking->driver)
        driver_end_step(waking->driver, waking->began);
}

#define WAKE(driver) \
    __attribute__((cleanup(end_waking), unused)) const struct waking waking = begin_waking(driver)

cl_int own_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *found)
{
    const struct platform *own = shown_platform(platform);
    if (!own)
        return CL_INVALID_PLATFORM;
    WAKE(own->driver);
    if (shown_get()->filtered)
        return devices_list(own, type, room, devices, found);
    return own->table->clGetDeviceIDs(own->id, type, room, devices, found);
}

/* Whether the list names a platform. *platform is NULL if that is not one of ours. */
static bool names_platform(const cl_context_properties *properties, struct platform **platform)
{
    for (; properties && *properties; properties += 2)
        if (*properties == CL_CONTEXT_PLATFORM) {
            cl_platform_id id;
            memcpy(&id, &properties[1], sizeof(cl_platform_id));
            *platform = platform_find(id);
            return true;
        }
    return false;
}

cl_context own_clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                               const cl_device_id *devices, api_context_notify callback,
                               void *user_data, cl_int *errcode)
{
    struct platform *platform = NULL;
    if (names_platform(properties, &platform) && !platform)
        return api_fail(errcode, CL_INVALID_PLATFORM);
    if (!num_devices || !devices)
        return api_fail(errcode, CL_INVALID_VALUE);
    const union api_table *table = platform ? platform->table : route_find(devices[0]);
    if (!table || !devices[0])
        return api_fail(errcode, CL_INVALID_DEVICE);
    return table->clCreateContext(properties, num_devices, devices, callback, user_data, errcode);
}

static cl_context context_of_shown(const struct platform *platform,
                                   const cl_context_properties *properties, cl_device_type type,
                                   api_context_notify callback, void *user_data, cl_int *errcode)
{
    cl_device_id devices[DEVICES_LIMIT];
    cl_uint count = 0;
    cl_int error = devices_list(platform, type, DEVICES_LIMIT, devices, &count);
    if (error != CL_SUCCESS)
        return api_fail(errcode, error);
    return platform->table->clCreateContext(properties, count, devices, callback, user_data,
                                            errcode);
}

cl_context own_clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                       api_context_notify callback, void *user_data,
                                       cl_int *errcode)
{
    struct platform *platform = shown_platform(NULL);
    names_platform(properties, &platform);
    if (!platform)
        return api_fail(errcode, CL_INVALID_PLATFORM);
    WAKE(platform->driver);
    if (shown_get()->filtered)
        return context_of_shown(platform, properties, type, callback, user_data, errcode);
    return platform->table->clCreateContextFromType(properties, type, callback, user_data, errcode);
}

cl_int own_clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info param,
                                 size_t size, void *value, size_t *size_ret)
{
    struct platform *platform = shown_platform(NULL);
    names_platform(properties, &platform);
    if (!platform)
        return CL_INVALID_PLATFORM;
    __typeof__(&own_clGetGLContextInfoKHR) ask =
        (__typeof__(ask))clean_function(platform, API_clGetGLContextInfoKHR);
    return ask(properties, param, size, value, size_ret);
}
