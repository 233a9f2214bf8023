/* A layer that says on stdout what happens to it. With "quiet" in its file's name it only forwards.
 * With "late" there, it holds buffers' destructors back until the next clFinish of a program with
 * one thread: NVIDIA too calls them when the handle may be another buffer's. Built with LEGACY, it
 * has only the older entry point. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/table.h"
#include "base/common.h"

static const union api_table *next;
static union api_table own;
static const char *name = "";

static cl_int finish(cl_command_queue queue)
{
    printf("%s: clFinish\n", name);
    return next->clFinish(queue);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    return next->clSetKernelArg(kernel, index, size, value);
}

static struct destructor {
    struct destructor *other;
    void (*callback)(cl_mem, void *);
    void *data;
} * due;

static void hold_back(cl_mem memory UNUSED, void *data)
{
    struct destructor *destructor = data;
    destructor->other = due;
    due = destructor;
}

static cl_int set_destructor(cl_mem memory, void (*callback)(cl_mem, void *), void *data)
{
    struct destructor *destructor = malloc(sizeof *destructor);
    if (!destructor)
        return CL_OUT_OF_HOST_MEMORY;
    *destructor = (struct destructor){NULL, callback, data};
    return next->clSetMemObjectDestructorCallback(memory, hold_back, destructor);
}

static cl_int finish_and_destroy(cl_command_queue queue)
{
    while (due) {
        struct destructor *one = due;
        due = one->other;
        one->callback(NULL, one->data);
        free(one);
    }
    return next->clFinish(queue);
}

static cl_int start(const char *entry, const union api_table *target, cl_uint *count,
                    const union api_table **table)
{
    Dl_info self;
    cl_uint platforms = 0;
    dladdr(&own, &self);
    name = strrchr(self.dli_fname, '/') + 1;
    next = target;
    next->clGetPlatformIDs(0, NULL, &platforms);
    own.clSetKernelArg = set_argument;
    if (strstr(name, "late")) {
        own.clSetMemObjectDestructorCallback = set_destructor;
        own.clFinish = finish_and_destroy;
    } else if (!strstr(name, "quiet")) {
        printf("%s: %s with %u platforms\n", name, entry, platforms);
        own.clFinish = finish;
    }
    *count = API_clSetMemObjectDestructorCallback + 1;
    *table = &own;
    return CL_SUCCESS;
}

EXPORT cl_int clGetLayerInfo(cl_layer_info param, size_t size, void *value, size_t *size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param != CL_LAYER_API_VERSION || (value && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, &version, sizeof version);
    if (size_ret)
        *size_ret = sizeof version;
    return CL_SUCCESS;
}

EXPORT cl_int clInitLayer(cl_uint room UNUSED, const cl_icd_dispatch *target, cl_uint *count,
                          const cl_icd_dispatch **table)
{
    return start("clInitLayer", (const union api_table *)target, count,
                 (const union api_table **)table);
}

#ifndef LEGACY
cl_int clInitLayerWithProperties(cl_uint room, const cl_icd_dispatch *target, cl_uint *count,
                                 const cl_icd_dispatch **table, const cl_properties *properties);
cl_int clDeinitLayer(void);

EXPORT cl_int clInitLayerWithProperties(cl_uint room UNUSED, const cl_icd_dispatch *target,
                                        cl_uint *count, const cl_icd_dispatch **table,
                                        const cl_properties *properties UNUSED)
{
    return start("clInitLayerWithProperties", (const union api_table *)target, count,
                 (const union api_table **)table);
}

EXPORT cl_int clDeinitLayer(void)
{
    cl_uint platforms = 0;
    next->clGetPlatformIDs(0, NULL, &platforms);
    if (own.clFinish)
        printf("%s: clDeinitLayer with %u platforms\n", name, platforms);
    return CL_SUCCESS;
}
#endif
