/* Legal programs that a checker could take for wrong, or that timing could change. */
#include <semaphore.h>

#include "scene.h"

#define LEGAL(name) \
    static void do_##name(const struct rig *rig); \
    SCENE(name) \
    { \
        struct rig rig = rig_on(0); \
        sem_init(&done, 0, 0); \
        do_##name(&rig); \
        OK(clFinish(rig.queue)); \
        rig_release(&rig); \
    } \
    static void do_##name(const struct rig *rig)

static sem_t done;
static float data[ITEMS];

static void launch(const struct rig *rig, cl_kernel kernel, cl_event *event)
{
    OK(clEnqueueNDRangeKernel(rig->queue, kernel, 1, NULL, &(size_t){1}, &(size_t){1}, 0, NULL,
                              event));
}

LEGAL(struct_named_image)
{
    cl_kernel kernel = rig_kernel(rig,
                                  "typedef struct { int w, h; } image_size;\n"
                                  "kernel void k(global int *o, image_size s) { *o = s.w * s.h; }",
                                  "k");
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &rig->out));
    OK(clSetKernelArg(kernel, 1, 2 * sizeof(cl_int), (cl_int[]){640, 480}));
    launch(rig, kernel, NULL);
    OK(clReleaseKernel(kernel));
}

/* A number that happens to equal the address of a released buffer. */
LEGAL(number_like_a_buffer)
{
    cl_kernel kernel = rig_kernel(rig, "kernel void k(global long *o, long n) { *o = n; }", "k");
    cl_mem gone = rig_buffer(rig, 64);
    const cl_ulong number = (uintptr_t)gone;
    OK(clReleaseMemObject(gone));
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &rig->out));
    OK(clSetKernelArg(kernel, 1, sizeof number, &number));
    launch(rig, kernel, NULL);
    OK(clReleaseKernel(kernel));
}

LEGAL(null_buffer)
{
    cl_kernel kernel = rig_kernel(rig, "kernel void k(global int *o) { if (o) *o = 1; }", "k");
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL));
    launch(rig, kernel, NULL);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &(cl_mem){NULL}));
    launch(rig, kernel, NULL);
    OK(clReleaseKernel(kernel));
}

static void free_each(cl_command_queue queue UNUSED, cl_uint count, void **pointers, void *context)
{
    for (cl_uint i = 0; i < count; i++)
        clSVMFree(context, pointers[i]);
}

LEGAL(free_by_callback)
{
    void *memory = clSVMAlloc(rig->context, CL_MEM_READ_WRITE, 64, 0);
    OK(clEnqueueSVMFree(rig->queue, 1, &memory, free_each, rig->context, 0, NULL, NULL));
}

LEGAL(clone_with_local_memory)
{
    cl_ulong limit;
    cl_kernel kernel =
        rig_kernel(rig, "kernel void k(global int *o, local int *t) { *t = 1; *o = *t; }", "k");
    OK(clGetDeviceInfo(rig->device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof limit, &limit, NULL));
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &rig->out));
    OK(clSetKernelArg(kernel, 1, (size_t)limit / 4 * 3, NULL));
    cl_kernel clone = clCloneKernel(kernel, NULL);
    launch(rig, clone, NULL);
    OK(clReleaseKernel(clone));
    OK(clReleaseKernel(kernel));
}

/* As OpenMM does. */
LEGAL(pinned_for_good)
{
    cl_mem pinned = clCreateBuffer(rig->context, CL_MEM_ALLOC_HOST_PTR, 64, NULL, NULL);
    void *place = clEnqueueMapBuffer(rig->queue, pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, 64,
                                     0, NULL, NULL, NULL);
    OK(clEnqueueReadBuffer(rig->queue, rig->out, CL_TRUE, 0, 64, place, 0, NULL, NULL));
    OK(clReleaseMemObject(pinned));
}

/* A kernel keeps its program alive, and gives it back. */
LEGAL(program_from_its_kernel)
{
    cl_kernel kernel = rig_kernel(rig, "kernel void k() {}", "k");
    cl_program program;
    OK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL));
    OK(clRetainProgram(program));
    OK(clReleaseKernel(kernel));
    OK(clReleaseKernel(clCreateKernel(program, "k", NULL)));
    OK(clReleaseProgram(program));
}

static void ask_about_event(cl_event event, cl_int status, void *unused UNUSED)
{
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    sem_post(&done);
}

/* The driver keeps an event for its callback. */
LEGAL(event_in_its_callback)
{
    cl_event gate = clCreateUserEvent(rig->context, NULL);
    cl_event event;
    OK(clEnqueueMarkerWithWaitList(rig->queue, 1, &gate, &event));
    OK(clSetEventCallback(event, CL_COMPLETE, ask_about_event, NULL));
    OK(clReleaseEvent(event));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFlush(rig->queue));
    sem_wait(&done);
    OK(clReleaseEvent(gate));
}

/* The context has all the platform's devices, and the program is built for the first. */
SCENE(built_for_one_device)
{
    struct rig rig = {.platform = rig_platform(0)};
    cl_device_id devices[4];
    cl_uint count;
    OK(clGetDeviceIDs(rig.platform, CL_DEVICE_TYPE_ALL, LENGTH(devices), devices, &count));
    rig.context = clCreateContext(NULL, count, devices, NULL, NULL, NULL);
    cl_program program = rig_program(&rig, "kernel void k(global int *o) { *o = 1; }");
    OK(clBuildProgram(program, 1, devices, "", NULL, NULL));
    OK(clReleaseKernel(clCreateKernel(program, "k", NULL)));
    OK(clReleaseProgram(program));
    OK(clReleaseContext(rig.context));
    printf("%u devices\n", count);
}

static void note_end(cl_event event UNUSED, cl_int status UNUSED, void *unused UNUSED)
{
    sem_post(&done);
}

static void launch_and_await_callback(const struct rig *rig, cl_kernel kernel)
{
    cl_event event;
    launch(rig, kernel, &event);
    OK(clSetEventCallback(event, CL_COMPLETE, note_end, NULL));
    OK(clFlush(rig->queue));
    sem_wait(&done);
    OK(clReleaseEvent(event));
}

/* It ends without a wait or a release. */
SCENE(awaited_by_callbacks)
{
    struct rig rig = rig_on(0);
    sem_init(&done, 0, 0);
    launch(&rig, rig.kernel, NULL);
    OK(clFinish(rig.queue));
    for (unsigned long i = 0; i < scene_number; i++)
        launch_and_await_callback(&rig, rig.kernel);
}

LEGAL(rebuild)
{
    cl_program program = rig_program(rig, "kernel void k(global int *o) { *o = 1; }");
    OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &rig->out));
    launch_and_await_callback(rig, kernel);
    sleep_ns(200 * MILLISECOND); /* The driver lets go of the kernel after the callback. */
    OK(clReleaseKernel(kernel));
    printf("rebuild %d\n", clBuildProgram(program, 0, NULL, "-DX", NULL, NULL));
    OK(clReleaseProgram(program));
}

static void note_gone(cl_mem buffer UNUSED, void *unused UNUSED)
{
    sem_post(&done);
}

/* A later command waits for an earlier one's buffer to be destroyed. */
LEGAL(await_destructor)
{
    cl_mem first = rig_buffer(rig, 64);
    cl_event gates[] = {clCreateUserEvent(rig->context, NULL),
                        clCreateUserEvent(rig->context, NULL)};
    OK(clSetMemObjectDestructorCallback(first, note_gone, NULL));
    OK(clEnqueueWriteBuffer(rig->queue, first, CL_FALSE, 0, 64, data, 1, &gates[0], NULL));
    OK(clEnqueueWriteBuffer(rig->queue, rig->out, CL_FALSE, 0, 64, data, 1, &gates[1], NULL));
    OK(clReleaseMemObject(first));
    OK(clSetUserEventStatus(gates[0], CL_COMPLETE));
    OK(clFlush(rig->queue));
    sem_wait(&done);
    OK(clSetUserEventStatus(gates[1], CL_COMPLETE));
    OK(clReleaseEvent(gates[0]));
    OK(clReleaseEvent(gates[1]));
}

/* Each buffer after a cancelled command must be destroyed before the next is made. */
LEGAL(cancel_then_buffers)
{
    cl_event gate = clCreateUserEvent(rig->context, NULL);
    cl_event event;
    OK(clEnqueueWriteBuffer(rig->queue, rig->in, CL_FALSE, 0, 64, data, 1, &gate, &event));
    OK(clSetUserEventStatus(gate, -1));
    REQUIRE(clWaitForEvents(1, &event) != CL_SUCCESS);
    OK(clReleaseEvent(event));
    OK(clReleaseEvent(gate));
    for (int i = 0; i < 20; i++) {
        cl_mem buffer = rig_buffer(rig, 64);
        OK(clSetMemObjectDestructorCallback(buffer, note_gone, NULL));
        OK(clEnqueueWriteBuffer(rig->queue, buffer, CL_TRUE, 0, 64, data, 0, NULL, NULL));
        OK(clReleaseMemObject(buffer));
        sem_wait(&done);
    }
}

LEGAL(switch_profiling)
{
    for (cl_bool on = CL_TRUE, round = 0; round < 3; on = !on, round++) {
        cl_command_queue_properties flags[] = {99, 99};
        cl_event event;
        cl_ulong time;
        cl_int status = clSetCommandQueueProperty(rig->queue, CL_QUEUE_PROFILING_ENABLE, on, flags);
        OK(clGetCommandQueueInfo(rig->queue, CL_QUEUE_PROPERTIES, sizeof *flags, &flags[1], NULL));
        OK(clEnqueueWriteBuffer(rig->queue, rig->in, CL_TRUE, 0, 64, data, 0, NULL, &event));
        printf("set %d from %u to %u, times %d\n", status, (unsigned)flags[0], (unsigned)flags[1],
               clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
        OK(clReleaseEvent(event));
    }
}

LEGAL(copy_shared_memory)
{
    char *shared = clSVMAlloc(rig->context, CL_MEM_READ_WRITE, 1024, 0);
    OK(clEnqueueSVMMemcpy(rig->queue, CL_TRUE, shared + 8, data, 100, 0, NULL, NULL));
    OK(clEnqueueSVMMemcpy(rig->queue, CL_TRUE, data, shared, 20, 0, NULL, NULL));
    OK(clEnqueueSVMMemcpy(rig->queue, CL_TRUE, shared + 512, shared, 3, 0, NULL, NULL));
    clSVMFree(rig->context, shared);
}

SCENE(look_up)
{
    REQUIRE(clGetExtensionFunctionAddressForPlatform(rig_platform(0), scene_text));
}

SCENE(long_argument)
{
    struct rig rig = rig_on(0);
    char *bytes = memset(malloc(scene_number), 0x5a, scene_number);
    OK(clSetKernelArg(rig.kernel, 2, scene_number, bytes));
    free(bytes);
}
