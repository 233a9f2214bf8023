/* One wrong call for each rule of rules.def, in their order. A real driver must refuse them. Those
 * that PoCL lets through or dies of are in the last scenes, for a mock. */
#include "scene.h"

#define SIZES(...) ((const size_t[]){__VA_ARGS__})
#define NO_EVENTS 0, NULL, NULL

static struct rig rig;
static float data[2 * ITEMS];
static const cl_image_format rgba = {CL_RGBA, CL_FLOAT};

SCENE(for_rules)
{
    rig = rig_on(0);
}

SCENE(rules_of_contexts)
{
    cl_context_properties platform = (cl_context_properties)rig.platform;
    clGetPlatformIDs(0, &(cl_platform_id){NULL}, NULL);
    clGetPlatformIDs(0, NULL, NULL);
    clCreateContext(NULL, 0, NULL, NULL, NULL, NULL);
    clCreateContext(NULL, 1, &rig.device, NULL, data, NULL);
    clCreateContextFromType((cl_context_properties[]){CL_CONTEXT_PLATFORM, 0, 0},
                            CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    clCreateContext(
        (cl_context_properties[]){CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM, platform, 0},
        1, &rig.device, NULL, NULL, NULL);
    clCreateCommandQueueWithProperties(
        rig.context, rig.device, (cl_queue_properties[]){CL_QUEUE_PROFILING_ENABLE, 0, 0}, NULL);
}

static void create_part(size_t origin, size_t size)
{
    clCreateSubBuffer(rig.in, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, size},
                      NULL);
}

static cl_mem create_image(const cl_image_format *format, size_t width, size_t height)
{
    const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, width, height};
    return clCreateImage(rig.context, 0, format, &desc, NULL, NULL);
}

SCENE(rules_of_memory)
{
    clCreateBuffer(rig.context, 0, 0, NULL, NULL);
    clCreateBuffer(rig.context, 0, SIZE_MAX / 2, NULL, NULL);
    clSVMAlloc(rig.context, 0, SIZE_MAX / 4, 0);
    clCreateBuffer(rig.context, CL_MEM_READ_ONLY, 64, data, NULL);
    clCreateBuffer(rig.context, CL_MEM_COPY_HOST_PTR, 64, NULL, NULL);
    clCreateBuffer(rig.context, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 64, data, NULL);
    clCreateBuffer(rig.context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 64, NULL, NULL);
    clCreateBuffer(rig.context, CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, 64, NULL, NULL);
    create_part(2048, 4096);
    create_part(0, 0);
    create_part(4, 64);
    create_image(&rgba, 1000000, 8);
    clCreateImage2D(rig.context, 0, &rgba, 8, 2000000, 0, NULL, NULL);
}

SCENE(rules_of_transfers)
{
    cl_command_queue queue = rig.queue;
    cl_mem image = create_image(&rgba, 8, 4);
    cl_mem closed = clCreateBuffer(rig.context, CL_MEM_HOST_NO_ACCESS, 64, NULL, NULL);
    const size_t *origin = SIZES(0, 0, 0);
    clEnqueueReadBuffer(queue, rig.in, CL_TRUE, 16, 4096, data, NO_EVENTS);
    clEnqueueCopyBuffer(queue, rig.in, rig.out, 8, 0, 4096, NO_EVENTS);
    clEnqueueCopyBuffer(queue, rig.in, rig.out, 0, 4, 4096, NO_EVENTS);
    clEnqueueCopyBuffer(queue, rig.in, rig.in, 0, 32, 64, NO_EVENTS);
    clEnqueueWriteBuffer(queue, rig.in, CL_TRUE, 0, 64, NULL, NO_EVENTS);
    clEnqueueFillBuffer(queue, rig.in, NULL, 4, 0, 64, NO_EVENTS);
    clEnqueueReadImage(queue, image, CL_TRUE, NULL, SIZES(1, 1, 1), 0, 0, data, NO_EVENTS);
    clEnqueueMigrateMemObjects(queue, 2, NULL, 0, NO_EVENTS);
    clEnqueueCopyBuffer(queue, rig.in, rig.out, 0, 0, 0, NO_EVENTS);
    clEnqueueFillBuffer(queue, rig.in, data, 12, 0, 48, NO_EVENTS);
    clEnqueueFillBuffer(queue, rig.in, data, 8, 0, 60, NO_EVENTS);
    clEnqueueReadImage(queue, image, CL_TRUE, origin, SIZES(8, 4, 0), 0, 0, data, NO_EVENTS);
    clEnqueueReadBufferRect(queue, rig.in, CL_TRUE, origin, origin, SIZES(64, 65, 1), 0, 0, 0, 0,
                            data, NO_EVENTS);
    clEnqueueReadImage(queue, image, CL_TRUE, origin, SIZES(8, 5, 1), 0, 0, data, NO_EVENTS);
    clEnqueueReadBuffer(queue, closed, CL_TRUE, 0, 64, data, NO_EVENTS);
    clEnqueueWriteBuffer(queue, closed, CL_TRUE, 0, 64, data, NO_EVENTS);
    cl_mem hidden = clCreateImage2D(rig.context, CL_MEM_HOST_NO_ACCESS, &rgba, 8, 4, 0, NULL, NULL);
    clEnqueueReadImage(queue, hidden, CL_TRUE, origin, SIZES(1, 1, 1), 0, 0, data, NO_EVENTS);
    clEnqueueWriteImage(queue, hidden, CL_TRUE, origin, SIZES(1, 1, 1), 0, 0, data, NO_EVENTS);
    clEnqueueUnmapMemObject(queue, rig.in, data, NO_EVENTS);
}

SCENE(rules_of_programs)
{
    const char *two = "kernel void a(local int *l) {} kernel void b(void) {}";
    cl_program program = rig_program(&rig, two);
    const unsigned char *junk = (const unsigned char *)data;
    cl_kernel kernel;
    clCreateProgramWithSource(rig.context, 0, NULL, NULL, NULL);
    clCreateProgramWithBinary(rig.context, 1, &rig.device, SIZES(64), &junk, NULL, NULL);
    clBuildProgram(rig_program(&rig, two), 0, NULL, "--frobnicate", NULL, NULL);
    clBuildProgram(program, 1, NULL, "", NULL, NULL);
    clCreateKernel(rig_program(&rig, two), "a", NULL);
    OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    clCreateKernel(program, "c", NULL);
    clCreateKernelsInProgram(program, 1, &kernel, NULL);
    clCreateKernel(program, NULL, NULL);
    kernel = clCreateKernel(program, "a", NULL);
    clSetKernelArg(rig.kernel, 3, 4, data);
    clSetKernelArg(rig.kernel, 0, 4096, data);
    clSetKernelArg(rig.kernel, 2, 8, data);
    clSetKernelArg(kernel, 0, 0, NULL);
    clSetKernelArg(kernel, 0, 4, data);
    clSetKernelArg(rig.kernel, 2, 4, NULL);
    clSetKernelArg(clCreateKernel(rig.program, "scale", NULL), 1, sizeof(float *),
                   &(float *){data});
}

static void launch(cl_kernel kernel, cl_uint dims, const size_t *global, const size_t *local)
{
    clEnqueueNDRangeKernel(rig.queue, kernel, dims, NULL, global, local, NO_EVENTS);
}

SCENE(rules_of_launches)
{
    const char *fixed = "kernel __attribute__((reqd_work_group_size(32, 1, 1))) void fixed() {}";
    launch(clCreateKernel(rig.program, "scale", NULL), 1, SIZES(64), NULL);
    launch(rig.kernel, 0, SIZES(64), NULL);
    launch(rig_kernel(&rig, fixed, "fixed"), 1, SIZES(64), SIZES(64));
    launch(rig.kernel, 2, SIZES(1024, 1024), SIZES(1024, 1024));
    launch(rig.kernel, 2, SIZES(64, 100), SIZES(1, 64));
}

static void ask_time(cl_event event)
{
    cl_ulong time;
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
}

SCENE(rules_of_events)
{
    cl_command_queue timed =
        clCreateCommandQueue(rig.context, rig.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_event gate = clCreateUserEvent(rig.context, NULL);
    cl_event event = NULL;
    clEnqueueMarkerWithWaitList(rig.queue, 1, NULL, NULL);
    clEnqueueMarkerWithWaitList(rig.queue, 1, &event, NULL);
    clWaitForEvents(0, NULL);
    ask_time(gate);
    OK(clEnqueueReadBuffer(rig.queue, rig.in, CL_TRUE, 0, 4, data, 0, NULL, &event));
    ask_time(event);
    OK(clEnqueueMarkerWithWaitList(timed, 1, &gate, &event));
    ask_time(event);
    OK(clSetUserEventStatus(gate, -1));
    clWaitForEvents(1, &gate);
    clGetDeviceInfo(rig.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 4, data, NULL);
}

SCENE(rule_of_no_platform)
{
    clGetPlatformIDs(0, NULL, &(cl_uint){0});
}

SCENE(rule_of_no_work)
{
    launch(rig.kernel, 1, SIZES(0), NULL);
}

/* For a mock that refuses every launch, and whose limits are small. */
SCENE(rules_of_limits)
{
    launch(rig.kernel, 3, SIZES(1, 1, 128), SIZES(1, 1, 128));
    launch(rig.kernel, 2, SIZES(8, 8), SIZES(8, 0));
    launch(rig.kernel, 1, SIZES(256), SIZES(256));
    OK(clSetKernelArg(rig.kernel, 2, 1 << 20, NULL));
    launch(rig.kernel, 1, SIZES(8), SIZES(8));
}

/* For a mock of OpenCL 2.1 with two devices, that refuses queues and images. */
SCENE(rules_of_devices)
{
    cl_device_id devices[2];
    OK(clGetDeviceIDs(rig.platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL));
    clGetDeviceIDs(rig.platform, 1 << 9, 1, devices, NULL);
    clCreateCommandQueue(rig.context, rig.device, CL_QUEUE_PROFILING_ENABLE, NULL);
    clCreateCommandQueueWithProperties(rig.context, devices[1], NULL, NULL);
    create_image(&(cl_image_format){CL_RGB, CL_UNORM_SHORT_565}, 8, 8);
    clCreateBufferWithProperties(rig.context, NULL, 0, 64, NULL, NULL);
}

static void run_natively(void *arguments UNUSED)
{
}

/* For a mock that lacks what is optional, and refuses it. */
SCENE(rules_of_features)
{
    cl_queue_properties asked[] = {CL_QUEUE_PROPERTIES,
                                   CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    create_image(&rgba, 8, 8);
    clSVMAlloc(rig.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 64, 0);
    clCreatePipe(rig.context, 0, 4, 4, NULL, NULL);
    clCreateProgramWithIL(rig.context, data, 4, NULL);
    clEnqueueNativeKernel(rig.queue, run_natively, NULL, 0, 0, NULL, NULL, NO_EVENTS);
    clCreateCommandQueueWithProperties(rig.context, rig.device, asked, NULL);
    asked[1] = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    clCreateCommandQueueWithProperties(rig.context, rig.device, asked, NULL);
}

/* For a mock that refuses every argument. */
SCENE(rule_of_binaries)
{
    cl_device_id device;
    OK(clGetDeviceIDs(rig_platform(0), CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithBinary(
        context, 1, &device, SIZES(1), (const uint8_t *[]){(const uint8_t *)data}, NULL, NULL);
    clSetKernelArg(clCreateKernel(program, "scale", NULL), 2, 2, data);
}
