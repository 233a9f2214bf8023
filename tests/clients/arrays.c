/* Each call that has an array, with arguments written out here and not taken from its row.
 *
 * Within a call all counts and numbers differ, and each array is longer than its count, so a row
 * that takes a length from the wrong place shows in the trace. Only a mock can bear these calls.
 */
#include "api/calls.h"
#include "oclmux.h"
#include "scene.h"

enum { ROOM = 5 };

static struct rig rig;
static cl_device_id devices[ROOM];
static cl_event events[ROOM];
static cl_mem mems[ROOM];
static cl_program programs[ROOM];
static cl_command_buffer_khr commands;

static const size_t first[] = {21, 22, 23, 24, 25};
static const size_t second[] = {31, 32, 33, 34, 35};
static const size_t third[] = {41, 42, 43, 44, 45};
static const unsigned char bytes[] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                      11, 12, 13, 14, 15, 16, 17, 18, 19, 20};
static const cl_image_format format = {CL_RGBA, CL_FLOAT};
static const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, 11, 12, 13, 14, 15, 16, 17, 18};
/* Keys without a name, and more after the list's end. */
static const cl_properties keys[] = {0x7701, 1, 0x7702, 2, 0, 3, 4};
static const intptr_t short_keys[] = {0x7701, 1, 0x7702, 2, 0, 3, 4};

#define HERE ((void *)0x100)
#define THERE ((void *)0x200)
#define POINTERS \
    { \
        HERE, THERE, (void *)0x300, (void *)0x400, (void *)0x500 \
    }
#define WAIT 2, events, NULL
#define AFTER 2, (cl_sync_point_khr[]){7, 8, 9}, NULL, NULL
/* The mock leaves most outputs as they are, so these hold the answer already. */
#define ANSWER \
    16, (cl_uint[]){5, 6, 7, 8}, &(size_t) \
    { \
        4 \
    }
#define LISTING(items) \
    4, items, &(cl_uint) \
    { \
        2 \
    }

#define EXTENSION(id, name, revision, type, kind, group, role, ...) \
    typedef type (*id##_type)(API_PARAMS(__VA_ARGS__));
#include "api/extensions.def"
#define FIND(id, name) \
    API_FUNCTION(id##_type, clGetExtensionFunctionAddressForPlatform(rig.platform, name))
#define EXT(name) FIND(name, #name)
/* Before revision 0.9.5 these had no properties. The scene's number says whether they do. */
#define RECORD(name, ...) \
    (scene_number ? EXT(name)(commands, rig.queue, keys, __VA_ARGS__) \
                  : FIND(name##_old, #name)(commands, rig.queue, __VA_ARGS__))

/* Makes objects 1 to 5 of each kind, and then marks the trace. */
SCENE(arrays)
{
    rig = rig_on(0);
    OK(clGetDeviceIDs(rig.platform, CL_DEVICE_TYPE_ALL, ROOM, devices, NULL));
    mems[0] = rig.in;
    mems[1] = rig.out;
    programs[0] = rig.program;
    for (size_t i = 0; i < ROOM; i++) {
        events[i] = clCreateUserEvent(rig.context, NULL);
        if (!mems[i])
            mems[i] = rig_buffer(&rig, 64);
        if (!programs[i])
            programs[i] = rig_program(&rig, "");
    }
    commands = EXT(clCreateCommandBufferKHR)(1, &rig.queue, NULL, NULL);
    oclmux_range_push("arrays");
}

SCENE(arrays_of_devices)
{
    const cl_context_properties context[] = {CL_CONTEXT_PLATFORM, (intptr_t)rig.platform, 0, 1, 2};
    cl_platform_id platforms[ROOM];
    clGetPlatformIDs(LISTING(platforms));
    clGetDeviceIDs(rig.platform, CL_DEVICE_TYPE_CPU, LISTING(devices));
    clCreateContext(context, 3, devices, NULL, NULL, NULL);
    clCreateContextFromType(context, CL_DEVICE_TYPE_CPU, NULL, NULL, NULL);
    clCreateCommandQueueWithProperties(rig.context, rig.device, keys, NULL);
    EXT(clCreateCommandQueueWithPropertiesKHR)(rig.context, rig.device, keys, NULL);
    clCreateSubDevices(rig.device,
                       (intptr_t[]){CL_DEVICE_PARTITION_BY_COUNTS, 11, 12, 13, 0, 0, 14},
                       LISTING(devices + 1));
    clCreateSubDevicesEXT(rig.device, (cl_ulong[]){CL_DEVICE_PARTITION_EQUALLY_EXT, 11, 0, 12},
                          LISTING(devices + 3));
}

SCENE(arrays_of_programs)
{
    const char *texts[] = {"abc", "defg", "hijkl", "mnopqr"};
    cl_int statuses[] = {0, CL_INVALID_BINARY, CL_INVALID_VALUE, 0};
    cl_kernel kernels[ROOM] = {rig.kernel, clCloneKernel(rig.kernel, NULL)};
    clCreateProgramWithSource(rig.context, 3, texts, (size_t[]){1, 0, 2, 4}, NULL);
    clCreateProgramWithBinary(rig.context, 3, devices, first, (const unsigned char *[])POINTERS,
                              statuses, NULL);
    clCreateProgramWithBuiltInKernels(rig.context, 3, devices, "k", NULL);
    clBuildProgram(rig.program, 3, devices, "-w", NULL, NULL);
    clCompileProgram(rig.program, 2, devices, "-w", 3, programs + 1, texts, NULL, NULL);
    clLinkProgram(rig.context, 2, devices, "-w", 3, programs, NULL, NULL, NULL);
    clSetProgramSpecializationConstant(rig.program, 11, 9, bytes);
    clCreateKernelsInProgram(rig.program, LISTING(kernels));
}

SCENE(arrays_of_kernels)
{
    size_t local[] = {51, 52, 53, 54};
    unsigned char args[sizeof bytes];
    memcpy(args, bytes, sizeof args);
    clSetKernelArg(rig.kernel, 11, 9, bytes);
    clSetKernelExecInfo(rig.kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, 9, bytes);
    clEnqueueNDRangeKernel(rig.queue, rig.kernel, 3, first, second, third, WAIT);
    clEnqueueNDRangeKernel(rig.queue, rig.kernel, 1, first, second, third, WAIT);
    clEnqueueTask(rig.queue, rig.kernel, WAIT);
    clEnqueueNativeKernel(rig.queue, NULL, args, 9, 3, mems, (const void *[])POINTERS, WAIT);
    clGetKernelSuggestedLocalWorkSize(rig.queue, rig.kernel, 2, first, second, local);
    EXT(clGetKernelSuggestedLocalWorkSizeKHR)(rig.queue, rig.kernel, 2, first, second, local);
}

SCENE(arrays_of_memory)
{
    cl_image_format formats[ROOM] = {{CL_R, CL_FLOAT}, {CL_RG, CL_HALF_FLOAT}, format};
    const cl_mem_flags flags = CL_MEM_READ_ONLY;
    clCreateSubBuffer(rig.in, flags, CL_BUFFER_CREATE_TYPE_REGION, first, NULL);
    clCreateBufferWithProperties(rig.context, keys, flags, 11, HERE, NULL);
    clCreateImage(rig.context, flags, &format, &desc, HERE, NULL);
    clCreateImageWithProperties(rig.context, keys, flags, &format, &desc, HERE, NULL);
    clCreateImage2D(rig.context, flags, &format, 11, 12, 13, HERE, NULL);
    clCreateImage3D(rig.context, flags, &format, 11, 12, 13, 14, 15, HERE, NULL);
    clCreatePipe(rig.context, flags, 11, 12, short_keys, NULL);
    clCreateFromEGLImageKHR(rig.context, HERE, THERE, flags, short_keys, NULL);
    EXT(clCreateBufferWithPropertiesINTEL)(rig.context, keys, flags, 11, HERE, NULL);
    clCreateSamplerWithProperties(rig.context, keys, NULL);
    clGetSupportedImageFormats(rig.context, flags, CL_MEM_OBJECT_IMAGE2D, LISTING(formats));
}

SCENE(arrays_of_buffers)
{
    cl_command_queue queue = rig.queue;
    clEnqueueReadBuffer(queue, rig.in, CL_TRUE, 11, 12, HERE, WAIT);
    clEnqueueWriteBuffer(queue, rig.in, CL_TRUE, 11, 12, HERE, WAIT);
    clEnqueueCopyBuffer(queue, rig.in, rig.out, 11, 12, 13, WAIT);
    clEnqueueFillBuffer(queue, rig.in, bytes, 9, 11, 12, WAIT);
    clEnqueueReadBufferRect(queue, rig.in, CL_TRUE, first, second, third, 11, 12, 13, 14, HERE,
                            WAIT);
    clEnqueueWriteBufferRect(queue, rig.in, CL_TRUE, first, second, third, 11, 12, 13, 14, HERE,
                             WAIT);
    clEnqueueCopyBufferRect(queue, rig.in, rig.out, first, second, third, 11, 12, 13, 14, WAIT);
    clEnqueueMapBuffer(queue, rig.in, CL_TRUE, CL_MAP_READ, 11, 12, WAIT, NULL);
    clEnqueueUnmapMemObject(queue, rig.in, HERE, WAIT);
    clEnqueueMigrateMemObjects(queue, 3, mems, CL_MIGRATE_MEM_OBJECT_HOST, WAIT);
    EXT(clEnqueueMigrateMemObjectEXT)(queue, 3, mems, CL_MIGRATE_MEM_OBJECT_HOST, WAIT);
    EXT(clEnqueueReadHostPipeINTEL)(queue, rig.program, "pipe", CL_TRUE, HERE, 11, WAIT);
    EXT(clEnqueueWriteHostPipeINTEL)(queue, rig.program, "pipe", CL_TRUE, HERE, 11, WAIT);
}

SCENE(arrays_of_images)
{
    cl_command_queue queue = rig.queue;
    clEnqueueReadImage(queue, rig.in, CL_TRUE, first, second, 11, 12, HERE, WAIT);
    clEnqueueWriteImage(queue, rig.in, CL_TRUE, first, second, 11, 12, HERE, WAIT);
    clEnqueueCopyImage(queue, rig.in, rig.out, first, second, third, WAIT);
    clEnqueueCopyImageToBuffer(queue, rig.in, rig.out, first, second, 11, WAIT);
    clEnqueueCopyBufferToImage(queue, rig.in, rig.out, 11, first, second, WAIT);
    clEnqueueFillImage(queue, rig.in, bytes, first, second, WAIT);
    clEnqueueMapImage(queue, rig.in, CL_TRUE, CL_MAP_READ, first, second, &(size_t){11},
                      &(size_t){12}, WAIT, NULL);
}

SCENE(arrays_of_shared_memory)
{
    const cl_mem_migration_flags to_host = CL_MIGRATE_MEM_OBJECT_HOST;
    cl_command_queue queue = rig.queue;
    clEnqueueSVMFree(queue, 3, (void *[])POINTERS, NULL, NULL, WAIT);
    clEnqueueSVMMemcpy(queue, CL_TRUE, HERE, THERE, 11, WAIT);
    clEnqueueSVMMemFill(queue, HERE, bytes, 9, 11, WAIT);
    clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, HERE, 11, WAIT);
    clEnqueueSVMUnmap(queue, HERE, WAIT);
    clEnqueueSVMMigrateMem(queue, 3, (const void *[])POINTERS, first, to_host, WAIT);
    EXT(clHostMemAllocINTEL)(rig.context, keys, 11, 12, NULL);
    EXT(clDeviceMemAllocINTEL)(rig.context, rig.device, keys, 11, 12, NULL);
    EXT(clSharedMemAllocINTEL)(rig.context, rig.device, keys, 11, 12, NULL);
    EXT(clEnqueueMemFillINTEL)(queue, HERE, bytes, 9, 11, WAIT);
    EXT(clEnqueueMemsetINTEL)(queue, HERE, -12, 11, WAIT);
    EXT(clEnqueueMemcpyINTEL)(queue, CL_TRUE, HERE, THERE, 11, WAIT);
    EXT(clEnqueueMemAdviseINTEL)(queue, HERE, 11, 0x7701, WAIT);
    EXT(clEnqueueMigrateMemINTEL)(queue, HERE, 11, to_host, WAIT);
}

SCENE(arrays_of_waits)
{
    const cl_semaphore_payload_khr payloads[] = {11, 12, 13, 14};
    cl_properties again[] = {0x7701, 1, 0, 2};
    cl_semaphore_khr semaphores[4];
    cl_command_queue queue = rig.queue;
    clWaitForEvents(3, events);
    clEnqueueWaitForEvents(queue, 3, events);
    clEnqueueMarkerWithWaitList(queue, WAIT);
    clEnqueueBarrierWithWaitList(queue, WAIT);
    clEnqueueAcquireGLObjects(queue, 3, mems, WAIT);
    clEnqueueReleaseGLObjects(queue, 3, mems, WAIT);
    clEnqueueAcquireEGLObjectsKHR(queue, 3, mems, WAIT);
    clEnqueueReleaseEGLObjectsKHR(queue, 3, mems, WAIT);
    EXT(clEnqueueAcquireExternalMemObjectsKHR)(queue, 3, mems, WAIT);
    EXT(clEnqueueReleaseExternalMemObjectsKHR)(queue, 3, mems, WAIT);
    for (size_t i = 0; i < LENGTH(semaphores); i++)
        semaphores[i] = EXT(clCreateSemaphoreWithPropertiesKHR)(rig.context, keys, NULL);
    EXT(clEnqueueWaitSemaphoresKHR)(queue, 3, semaphores, payloads, WAIT);
    EXT(clEnqueueSignalSemaphoresKHR)(queue, 3, semaphores, payloads, WAIT);
    EXT(clReImportSemaphoreSyncFdKHR)(semaphores[0], again, 11);
    EXT(clGetSemaphoreInfoKHR)(semaphores[0], CL_SEMAPHORE_REFERENCE_COUNT_KHR, ANSWER);
    EXT(clGetSemaphoreHandleForTypeKHR)(semaphores[0], rig.device, 0x7701, ANSWER);
}

SCENE(arrays_of_recorded_commands)
{
    RECORD(clCommandBarrierWithWaitListKHR, AFTER);
    RECORD(clCommandCopyBufferKHR, rig.in, rig.out, 11, 12, 13, AFTER);
    RECORD(clCommandCopyBufferRectKHR, rig.in, rig.out, first, second, third, 11, 12, 13, 14,
           AFTER);
    RECORD(clCommandCopyBufferToImageKHR, rig.in, rig.out, 11, first, second, AFTER);
    RECORD(clCommandCopyImageKHR, rig.in, rig.out, first, second, third, AFTER);
    RECORD(clCommandCopyImageToBufferKHR, rig.in, rig.out, first, second, 11, AFTER);
    RECORD(clCommandFillBufferKHR, rig.in, bytes, 9, 11, 12, AFTER);
    RECORD(clCommandFillImageKHR, rig.in, bytes, first, second, AFTER);
    RECORD(clCommandSVMMemcpyKHR, HERE, THERE, 11, AFTER);
    RECORD(clCommandSVMMemFillKHR, HERE, bytes, 9, 11, AFTER);
}

SCENE(arrays_of_command_buffers)
{
    cl_command_queue queues[] = {rig.queue, rig.queue, rig.queue, rig.queue};
    cl_mutable_command_khr handles[] = POINTERS;
    const cl_uint types[] = {11, 12, 13, 14};
    EXT(clCreateCommandBufferKHR)(3, queues, keys, NULL);
    EXT(clCommandNDRangeKernelKHR)
    (commands, NULL, keys, rig.kernel, 1, first, second, third, AFTER);
    EXT(clEnqueueCommandBufferKHR)(3, queues, commands, WAIT);
    EXT(clRemapCommandBufferKHR)(commands, CL_TRUE, 2, queues, 3, handles, handles + 1, NULL);
    EXT(clUpdateMutableCommandsKHR)(commands, 3, types, (const void *[])POINTERS);
    EXT(clGetCommandBufferInfoKHR)(commands, CL_COMMAND_BUFFER_NUM_QUEUES_KHR, ANSWER);
    EXT(clGetMutableCommandInfoKHR)(HERE, CL_MUTABLE_DISPATCH_DIMENSIONS_KHR, ANSWER);
}

SCENE(arrays_of_answers)
{
    const cl_context_properties context[] = {CL_CONTEXT_PLATFORM, (intptr_t)rig.platform, 0, 1, 2};
    cl_sampler sampler = clCreateSampler(rig.context, CL_TRUE, CL_ADDRESS_NONE, 0, NULL);
    clGetPlatformInfo(rig.platform, CL_PLATFORM_NAME, ANSWER);
    clGetDeviceInfo(rig.device, CL_DEVICE_VENDOR_ID, ANSWER);
    clGetContextInfo(rig.context, CL_CONTEXT_NUM_DEVICES, ANSWER);
    clGetCommandQueueInfo(rig.queue, CL_QUEUE_REFERENCE_COUNT, ANSWER);
    clGetMemObjectInfo(rig.in, CL_MEM_MAP_COUNT, ANSWER);
    clGetImageInfo(rig.in, CL_IMAGE_NUM_SAMPLES, ANSWER);
    clGetPipeInfo(rig.in, CL_PIPE_MAX_PACKETS, ANSWER);
    clGetSamplerInfo(sampler, CL_SAMPLER_REFERENCE_COUNT, ANSWER);
    clGetProgramInfo(rig.program, CL_PROGRAM_NUM_DEVICES, ANSWER);
    clGetProgramBuildInfo(rig.program, rig.device, CL_PROGRAM_BUILD_OPTIONS, ANSWER);
    clGetKernelInfo(rig.kernel, CL_KERNEL_NUM_ARGS, ANSWER);
    clGetKernelArgInfo(rig.kernel, 11, 0x7701, ANSWER);
    clGetKernelWorkGroupInfo(rig.kernel, rig.device, 0x7701, ANSWER);
    clGetKernelSubGroupInfo(rig.kernel, rig.device, 0x7701, 9, bytes, ANSWER);
    clGetKernelSubGroupInfoKHR(rig.kernel, rig.device, 0x7701, 9, bytes, ANSWER);
    clGetEventInfo(events[0], CL_EVENT_REFERENCE_COUNT, ANSWER);
    clGetEventProfilingInfo(events[0], CL_PROFILING_COMMAND_SUBMIT, ANSWER);
    clGetGLTextureInfo(rig.in, 0x7701, ANSWER);
    clGetGLContextInfoKHR(context, 0x7701, ANSWER);
    EXT(clGetMemAllocInfoINTEL)(rig.context, HERE, 0x7701, ANSWER);
    EXT(clGetImageRequirementsInfoEXT)(rig.context, keys, 0, &format, &desc, 0x7701, ANSWER);
}

/* So that a test can tell that none is left out above. */
SCENE(calls_with_arrays)
{
    for (const struct api_call *call = api_calls; call < api_calls + API_CALLS; call++)
        for (size_t i = 0; i < call->count; i++) {
            const struct api_param *param = &call->param[i];
            if (param->count || API_IN(param->shape, API_FLAG(SHAPE_ARRAY) | API_FLAG(SHAPE_LIST)))
                puts(call->name);
        }
}
