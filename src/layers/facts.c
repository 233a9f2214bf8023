/* Queries that the tracer makes for its readers: names, limits and build logs. They are made only
 * on handles that the driver has just accepted. */
#include "layers/hooks.h"

enum { DEVICES_ASKED = 64, ARGS_ASKED = 256 };

/* A query of one of the families below, about `subject` and maybe a device or an argument. */
struct query {
    enum api_id function;
    void *subject;
    cl_device_id device;
    cl_uint index;
};

static cl_int ask(const struct query *query, cl_uint key, size_t size, void *value,
                  size_t *size_ret)
{
    const union api_table *next = trace_next;
    switch (query->function) {
    case API_clGetDeviceInfo:
        return next->clGetDeviceInfo(query->subject, key, size, value, size_ret);
    case API_clGetContextInfo:
        return next->clGetContextInfo(query->subject, key, size, value, size_ret);
    case API_clGetProgramInfo:
        return next->clGetProgramInfo(query->subject, key, size, value, size_ret);
    case API_clGetProgramBuildInfo:
        return next->clGetProgramBuildInfo(query->subject, query->device, key, size, value,
                                           size_ret);
    case API_clGetKernelInfo:
        return next->clGetKernelInfo(query->subject, key, size, value, size_ret);
    case API_clGetKernelArgInfo:
        return next->clGetKernelArgInfo(query->subject, query->index, key, size, value, size_ret);
    case API_clGetKernelWorkGroupInfo:
        return next->clGetKernelWorkGroupInfo(query->subject, query->device, key, size, value,
                                              size_ret);
    default:
        return next->clGetImageInfo(query->subject, key, size, value, size_ret);
    }
}

/* Tells the answer under the key `as`. Returns its first word, or 0. */
static uint64_t tell_as(struct frame *frame, const struct query *query, cl_uint key, cl_uint as)
{
    size_t size = 0;
    TEXT(answer);
    if (ask(query, key, 0, NULL, &size) != CL_SUCCESS || !size || size > SOURCE_LIMIT ||
        !text_reserve(&answer, size) ||
        ask(query, key, size, memset(answer.data, 0, size), NULL) != CL_SUCCESS)
        return 0;
    const struct fact fact = {(uintptr_t)query->subject,
                              as,
                              query->device ? (uintptr_t)query->device : query->index,
                              {size, (const uint8_t *)answer.data}};
    hooks_tell(frame, &fact);
    return value_at(&fact.value, 0, size);
}

static uint64_t tell(struct frame *frame, const struct query *query, cl_uint key)
{
    return tell_as(frame, query, key, key);
}

static size_t devices_of(const struct query *owner, cl_uint key, cl_device_id *devices)
{
    size_t size = 0;
    if (ask(owner, key, DEVICES_ASKED * sizeof(cl_device_id), devices, &size) != CL_SUCCESS)
        return 0;
    return SMALLER(size / sizeof(cl_device_id), DEVICES_ASKED);
}

static void tell_devices(struct frame *frame, cl_device_id *devices, size_t count)
{
    static const cl_uint keys[] = {
        CL_DEVICE_NAME,
        CL_DEVICE_TYPE,
        CL_DEVICE_PLATFORM,
        CL_DEVICE_VERSION,
        CL_DEVICE_EXTENSIONS,
        CL_DEVICE_MAX_WORK_GROUP_SIZE,
        CL_DEVICE_MAX_WORK_ITEM_SIZES,
        CL_DEVICE_LOCAL_MEM_SIZE,
        CL_DEVICE_MAX_MEM_ALLOC_SIZE,
        CL_DEVICE_MEM_BASE_ADDR_ALIGN,
        CL_DEVICE_QUEUE_PROPERTIES,
        CL_DEVICE_IMAGE2D_MAX_WIDTH,
        CL_DEVICE_IMAGE2D_MAX_HEIGHT,
    };
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < LENGTH(keys); k++)
            tell(frame, &(struct query){.function = API_clGetDeviceInfo, .subject = devices[i]},
                 keys[k]);
}

static void tell_context(struct frame *frame, cl_context context)
{
    const struct query query = {.function = API_clGetContextInfo, .subject = context};
    cl_device_id devices[DEVICES_ASKED];
    tell_devices(frame, devices, devices_of(&query, CL_CONTEXT_DEVICES, devices));
    tell(frame, &query, CL_CONTEXT_DEVICES);
}

static void tell_all_devices(struct frame *frame)
{
    cl_platform_id platforms[DEVICES_ASKED];
    cl_device_id devices[DEVICES_ASKED];
    cl_uint count = 0;
    trace_next->clGetPlatformIDs(DEVICES_ASKED, platforms, &count);
    for (size_t i = 0; i < SMALLER(count, DEVICES_ASKED); i++) {
        cl_uint found = 0;
        if (trace_next->clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, DEVICES_ASKED, devices,
                                       &found) == CL_SUCCESS)
            tell_devices(frame, devices, SMALLER(found, DEVICES_ASKED));
    }
}

static void tell_kernel(struct frame *frame, cl_kernel kernel, bool for_recording)
{
    static const cl_uint per_device[] = {CL_KERNEL_WORK_GROUP_SIZE,
                                         CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                         CL_KERNEL_LOCAL_MEM_SIZE, CL_KERNEL_PRIVATE_MEM_SIZE};
    struct query query = {.function = API_clGetKernelInfo, .subject = kernel};
    tell(frame, &query, CL_KERNEL_FUNCTION_NAME);
    if (!for_recording)
        return;
    struct query program = {.function = API_clGetProgramInfo};
    ask(&query, CL_KERNEL_PROGRAM, sizeof(cl_program), &program.subject, NULL);
    uint64_t args = tell(frame, &query, CL_KERNEL_NUM_ARGS);
    query.function = API_clGetKernelArgInfo;
    for (; query.index < SMALLER(args, ARGS_ASKED) && tell(frame, &query, CL_KERNEL_ARG_NAME);
         query.index++) {
        tell(frame, &query, CL_KERNEL_ARG_TYPE_NAME);
        tell(frame, &query, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    }
    cl_device_id devices[DEVICES_ASKED];
    size_t count = devices_of(&program, CL_PROGRAM_DEVICES, devices);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < LENGTH(per_device); k++)
            tell(frame, &(struct query){API_clGetKernelWorkGroupInfo, kernel, devices[i], 0},
                 per_device[k]);
}

static bool has_callback(const struct call *call)
{
    return call->arg[api_param_index(call->is, PARAM(callback))].number;
}

static void tell_build(struct frame *frame, bool for_recording)
{
    const struct call *call = &frame->call;
    bool failed =
        call->status == CL_BUILD_PROGRAM_FAILURE || call->status == CL_COMPILE_PROGRAM_FAILURE ||
        call->status == CL_LINK_PROGRAM_FAILURE || call->status == CL_INVALID_BUILD_OPTIONS;
    /* With a callback, the build may still be running, or the callback has released the program. */
    bool done = call->status == CL_SUCCESS && !has_callback(call);
    if (has_callback(call) && !frame->retained)
        return;
    const struct query program = {.function = API_clGetProgramInfo,
                                  .subject = format_has_result(call->is) ? frame_result(frame)
                                                                         : frame_pointer(frame, 0)};
    cl_device_id devices[DEVICES_ASKED];
    size_t count =
        failed || (done && for_recording) ? devices_of(&program, CL_PROGRAM_DEVICES, devices) : 0;
    for (size_t i = 0; i < count; i++)
        tell_as(frame, &(struct query){API_clGetProgramBuildInfo, program.subject, devices[i], 0},
                CL_PROGRAM_BUILD_LOG, failed ? FACT_FAILED_LOG : CL_PROGRAM_BUILD_LOG);
}

static void tell_image(struct frame *frame, cl_mem image)
{
    static const cl_uint keys[] = {CL_IMAGE_ELEMENT_SIZE, CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT,
                                   CL_IMAGE_DEPTH};
    for (size_t k = 0; k < LENGTH(keys); k++)
        tell(frame, &(struct query){.function = API_clGetImageInfo, .subject = image}, keys[k]);
}

static void tell_created(struct frame *frame, unsigned type, void *object, bool for_recording)
{
    if (type == TYPE_KERNEL)
        tell_kernel(frame, object, for_recording);
    else if (for_recording && type == TYPE_CONTEXT)
        tell_context(frame, object);
    else if (for_recording && type == TYPE_MEM &&
             api_param_index(frame->call.is, PARAM(format)) >= 0)
        tell_image(frame, object);
}

bool facts_concern(const struct api_call *call)
{
    return call->role == ROLE_LIST || call->role == ROLE_CREATE || call->role == ROLE_BUILD;
}

void facts_prepare(struct frame *frame)
{
    const struct api_call *is = frame->call.is;
    frame->retained = is->role == ROLE_BUILD && is->param[0].type == TYPE_PROGRAM &&
                      has_callback(&frame->call) &&
                      trace_next->clRetainProgram(frame_pointer(frame, 0)) == CL_SUCCESS;
}

void facts_gather(struct frame *frame, bool for_recording)
{
    static atomic_bool told_all_devices;
    const struct call *call = &frame->call;
    if (!facts_concern(call->is))
        return;
    if (call->is->role == ROLE_BUILD)
        tell_build(frame, for_recording);
    else if (call->status == CL_DEVICE_NOT_FOUND && for_recording &&
             !atomic_exchange(&told_all_devices, true))
        tell_all_devices(frame);
    else if (call->status == CL_INVALID_KERNEL_NAME && for_recording)
        tell(frame,
             &(struct query){.function = API_clGetProgramInfo, .subject = frame_pointer(frame, 0)},
             CL_PROGRAM_KERNEL_NAMES);
    if (frame->retained)
        trace_next->clReleaseProgram(frame_pointer(frame, 0));
    if (call->status != CL_SUCCESS || call->is->role != ROLE_CREATE)
        return;
    if (call->result)
        tell_created(frame, call->is->result_type, frame_result(frame), for_recording);
    int kernels = api_param_index(call->is, PARAM(kernels));
    for (size_t k = 0; kernels >= 0 && k < call_length(call, kernels); k++)
        tell_kernel(frame, ((cl_kernel *)frame_pointer(frame, (size_t)kernels))[k], for_recording);
}
