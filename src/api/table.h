/* The dispatch table, laid out like cl_icd_dispatch of OpenCL 3.1, and a number for each call. */
#pragma once

#include "api/cl.h"
#include "api/rows.h"

/* A core call's number is its slot. Extension functions follow. */
enum api_id {
#define CALL(name, ...) API_##name,
#define GAP(name) API_##name,
#include "api/calls.def"
#undef CALL
#undef GAP
#define EXTENSION(id, ...) API_##id,
#include "api/extensions.def"
#undef EXTENSION
    API_CALLS
};
enum { API_SLOTS = API_clGetKernelSuggestedLocalWorkSize + 1 };

/* The calls that programs make in their loops. Only these are worth code of their own. */
#define API_IS_HOT(id) \
    ((id) == API_clSetKernelArg || (id) == API_clEnqueueNDRangeKernel || \
     (id) == API_clEnqueueReadBuffer || (id) == API_clEnqueueWriteBuffer || \
     (id) == API_clFinish || (id) == API_clWaitForEvents || (id) == API_clReleaseEvent || \
     (id) == API_clGetEventInfo || (id) == API_clGetEventProfilingInfo || \
     (id) == API_clGetDeviceInfo)

union api_table {
    struct {
#define CALL(name, version, type, kind, route, group, role, ...) \
    type (*name)(API_PARAMS(__VA_ARGS__));
#define GAP(name) api_function name;
#include "api/calls.def"
#undef CALL
#undef GAP
    };
    api_function slot[API_SLOTS];
};

/* The start of every OpenCL object. Only a cl_khr_icd 2 driver's objects have `data`. */
struct api_object {
    const union api_table *table;
    const union api_table *data;
};

static inline const union api_table *api_table_of(const void *object)
{
    return ((const struct api_object *)object)->table;
}

/* How a call that returns an object or a pointer fails. */
static inline void *api_fail(cl_int *errcode, cl_int code)
{
    if (errcode)
        *errcode = code;
    return NULL;
}
