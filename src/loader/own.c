#include "loader/own.h"

#include "loader/devices.h"
#include "loader/loader.h"
#include "loader/memo.h"
#include "loader/route.h"

cl_int own_clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *found)
{
    const struct shown *shown = loader_shown();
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
    const struct platform *own = loader_platform(platform);
    return own ? own->table->clGetPlatformInfo(own->id, param, size, value, size_ret)
               : CL_INVALID_PLATFORM;
}

cl_int own_clUnloadPlatformCompiler(cl_platform_id platform)
{
    const struct platform *own = loader_platform(platform);
    return own ? own->table->clUnloadPlatformCompiler(own->id) : CL_INVALID_PLATFORM;
}

cl_int own_clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

/* A lone platform is not asked for devices during start-up, so its real start may come now. */
static void wake(struct platform *platform)
{
    if (platform->awake)
        return;
    cl_uint count;
    struct memo_mark mark = memo_mark();
    platform->table->clGetDeviceIDs(platform->id, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
    memo_unmark(mark);
    platform->awake = true;
}

cl_int own_clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *found)
{
    struct platform *own = loader_platform(platform);
    if (!own)
        return CL_INVALID_PLATFORM;
    if (!driver_thread)
        wake(own);
    if (loader_shown()->filtered)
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
            *platform = driver_platform(id);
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
    struct platform *platform = loader_platform(NULL);
    names_platform(properties, &platform);
    if (!platform)
        return api_fail(errcode, CL_INVALID_PLATFORM);
    if (!driver_thread)
        wake(platform);
    if (loader_shown()->filtered)
        return context_of_shown(platform, properties, type, callback, user_data, errcode);
    return platform->table->clCreateContextFromType(properties, type, callback, user_data, errcode);
}

cl_int own_clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info param,
                                 size_t size, void *value, size_t *size_ret)
{
    struct platform *platform = loader_platform(NULL);
    names_platform(properties, &platform);
    return platform
               ? platform->table->clGetGLContextInfoKHR(properties, param, size, value, size_ret)
               : CL_INVALID_PLATFORM;
}
