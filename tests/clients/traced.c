/* Scenes to trace and to record. */
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../mock/mock.h"
#include "oclmux.h"
#include "scene.h"

static struct rig rig;

SCENE(begin)
{
    rig = rig_on(0);
}

SCENE(end)
{
    rig_release(&rig);
}

static void *set_arguments(void *unused)
{
    for (cl_uint i = 0; i < scene_number; i++)
        OK(clSetKernelArg(rig.kernel, 2, sizeof i, &i));
    return unused;
}

SCENE(arguments)
{
    set_arguments(NULL);
}

SCENE(threads)
{
    scene_threads(8, set_arguments, NULL);
}

static void *flush(void *unused)
{
    OK(clFlush(rig.queue));
    return unused;
}

SCENE(brief_threads)
{
    for (unsigned long i = 0; i < scene_number; i += 4)
        scene_threads(4, flush, NULL);
}

static cl_int launch(cl_event *event)
{
    return clEnqueueNDRangeKernel(rig.queue, rig.kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){64},
                                  0, NULL, event);
}

SCENE(launch)
{
    for (unsigned long i = 0; i < scene_number; i++)
        OK(launch(NULL));
}

SCENE(finish)
{
    printf("%d\n", clFinish(rig.queue));
}

/* A loop whose period would fool a sampler that counts. */
SCENE(periodic)
{
    for (unsigned long i = 0; i < scene_number; i++) {
        OK(launch(NULL));
        OK(clEnqueueCopyBuffer(rig.queue, rig.in, rig.out, 0, 0, 64, 0, NULL, NULL));
    }
    OK(clFinish(rig.queue));
}

SCENE(compute)
{
    float data[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        data[i] = (float)i;
    oclmux_range_push("compute");
    OK(clEnqueueWriteBuffer(rig.queue, rig.in, CL_FALSE, 0, sizeof data, data, 0, NULL, NULL));
    play_launch();
    OK(clEnqueueReadBuffer(rig.queue, rig.out, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));
    oclmux_range_pop();
    for (int i = 0; i < ITEMS; i++)
        REQUIRE(data[i] == (float)(2 * i));
}

SCENE(range)
{
    oclmux_range_push(scene_text);
    oclmux_range_pop();
}

SCENE(buffers)
{
    for (unsigned long i = 0; i < scene_number; i++) {
        cl_int error;
        cl_mem buffer = clCreateBuffer(rig.context, 0, 64, NULL, &error);
        printf("%d %d\n", buffer != NULL, error);
        if (buffer)
            clReleaseMemObject(buffer);
    }
}

SCENE(die)
{
    signal((int)scene_number, SIG_DFL);
    raise((int)scene_number);
}

SCENE(quick_exit)
{
    _exit((int)scene_number);
}

SCENE(exec)
{
    execlp("client", "client", "begin", "arguments=5", "end", NULL);
}

/* Until the file exists. */
SCENE(await)
{
    puts("waiting");
    while (access(scene_text, F_OK) != 0)
        sleep_ns(MILLISECOND);
}

/* Arguments that a driver may refuse without reading them. */
SCENE(wild_pointers)
{
    size_t page = (size_t)getpagesize();
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    void *wild = pages + page;
    char *edge = memset(pages + page - 8, 'x', 8);
    mprotect(wild, page, PROT_NONE);
    REQUIRE(clSetKernelArg(NULL, 0, 8, wild) == CL_INVALID_KERNEL);
    REQUIRE(clSetKernelArg(NULL, 0, SIZE_MAX, edge) == CL_INVALID_KERNEL);
    REQUIRE(clEnqueueNDRangeKernel(NULL, NULL, 99, wild, wild, wild, UINT32_MAX, wild, wild) ==
            CL_INVALID_COMMAND_QUEUE);
    REQUIRE(clGetDeviceInfo(NULL, CL_DEVICE_NAME, 8, wild, wild) == CL_INVALID_DEVICE);
    REQUIRE(!clCreateKernel(NULL, edge, NULL) && !clCreateKernel(NULL, wild, NULL));
    REQUIRE(!clCreateProgramWithSource(NULL, 1000, wild, wild, NULL));
    REQUIRE(!clCreateProgramWithSource(NULL, 2, (const char *[]){wild, edge},
                                       (size_t[]){0, SIZE_MAX}, NULL));
    REQUIRE(!clCreateCommandQueueWithProperties(NULL, NULL, wild, NULL) &&
            !clCreateImage(NULL, 0, wild, wild, NULL, NULL));
}

SCENE(long_wait)
{
    cl_event event;
    cl_event *events = calloc(scene_number, sizeof(cl_event));
    OK(launch(&event));
    for (unsigned long i = 0; i < scene_number; i++)
        events[i] = event;
    OK(clWaitForEvents((cl_uint)scene_number, events));
    OK(clReleaseEvent(event));
    free(events);
}

SCENE(long_source)
{
    char *source = memset(calloc(scene_number + 1, 1), 'x', scene_number);
    OK(clReleaseProgram(rig_program(&rig, source)));
    free(source);
}

SCENE(build)
{
    cl_program program = rig_program(&rig, scene_text);
    printf("%d\n", clBuildProgram(program, 0, NULL, "-DN=1", NULL, NULL));
    clReleaseProgram(program);
}

static void flush_in_callback(cl_mem mem UNUSED, void *unused)
{
    flush(unused);
}

SCENE(callback)
{
    cl_mem buffer = rig_buffer(&rig, 64);
    OK(clSetMemObjectDestructorCallback(buffer, flush_in_callback, NULL));
    OK(clReleaseMemObject(buffer));
}

/* Everything by which a program could tell that its commands are being timed. */
SCENE(look_for_timing)
{
    const cl_queue_properties listed[] = {CL_QUEUE_PROPERTIES, 0, 0};
    cl_command_queue queues[] = {
        rig.queue, clCreateCommandQueueWithProperties(rig.context, rig.device, NULL, NULL),
        clCreateCommandQueueWithProperties(rig.context, rig.device, listed, NULL),
        clCreateCommandQueue(rig.context, rig.device, CL_QUEUE_PROFILING_ENABLE, NULL)};
    for (size_t i = 0; i < LENGTH(queues); i++) {
        cl_command_queue_properties flags;
        cl_queue_properties list[8] = {0};
        cl_event gate = clCreateUserEvent(rig.context, NULL);
        cl_event event;
        cl_uint references;
        cl_ulong time;
        size_t size;
        OK(clEnqueueNDRangeKernel(queues[i], rig.kernel, 1, NULL, &(size_t){ITEMS}, NULL, 1, &gate,
                                  &event));
        OK(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof references, &references, NULL));
        OK(clSetUserEventStatus(gate, CL_COMPLETE));
        OK(clFinish(queues[i]));
        OK(clGetCommandQueueInfo(queues[i], CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL));
        OK(clGetCommandQueueInfo(queues[i], CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size));
        printf("flags %u list %zu %u %u references %u profiling %d\n", (unsigned)flags, size,
               (unsigned)list[0], (unsigned)list[1], references,
               clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
        clReleaseEvent(event);
        clReleaseEvent(gate);
        if (i)
            clReleaseCommandQueue(queues[i]);
    }
}

#define EXTENSION(id, name, revision, type, kind, group, role, ...) \
    typedef type (*id##_type)(API_PARAMS(__VA_ARGS__));
#include "api/extensions.def"
#define FIND(platform, id, name) \
    API_FUNCTION(id##_type, clGetExtensionFunctionAddressForPlatform(platform, name))

/* The number says whether the driver has the newer signatures. */
SCENE(commands)
{
    cl_command_buffer_khr commands = FIND(rig.platform, clCreateCommandBufferKHR,
                                          "clCreateCommandBufferKHR")(1, &rig.queue, NULL, NULL);
    if (scene_number)
        OK(FIND(rig.platform, clCommandCopyBufferKHR, "clCommandCopyBufferKHR")(
            commands, NULL, NULL, rig.in, rig.out, 4, 8, 64, 0, NULL, NULL, NULL));
    else
        OK(FIND(rig.platform, clCommandCopyBufferKHR_old, "clCommandCopyBufferKHR")(
            commands, NULL, rig.in, rig.out, 4, 8, 64, 0, NULL, NULL, NULL));
    OK(FIND(rig.platform, clFinalizeCommandBufferKHR, "clFinalizeCommandBufferKHR")(commands));
    OK(FIND(rig.platform, clEnqueueCommandBufferKHR, "clEnqueueCommandBufferKHR")(0, NULL, commands,
                                                                                  0, NULL, NULL));
    OK(clFinish(rig.queue));
    OK(FIND(rig.platform, clReleaseCommandBufferKHR, "clReleaseCommandBufferKHR")(commands));
}

/* One function, from two drivers. */
SCENE(unified_memory)
{
    for (unsigned i = 0; i < scene_number; i++) {
        struct rig own = rig_on(i);
        void *memory = FIND(own.platform, clHostMemAllocINTEL,
                            "clHostMemAllocINTEL")(own.context, NULL, 64, 0, NULL);
        char reached[64] = "";
        OK(FIND(own.platform, clMemFreeINTEL, "clMemFreeINTEL")(own.context, memory));
        clGetPlatformInfo(own.platform, MOCK_LAST_CALL, sizeof reached, reached, NULL);
        puts(reached);
        rig_release(&own);
    }
}

static void release_program(cl_program program, void *unused UNUSED)
{
    clReleaseProgram(program);
}

SCENE(build_and_let_go)
{
    printf("%d\n",
           clBuildProgram(rig_program(&rig, "nonsense"), 0, NULL, "", release_program, NULL));
}

static void note_end(cl_context context UNUSED, void *ended)
{
    sem_post(ended);
}

/* Lets go of everything while a command is unfinished, and waits for the context to end. */
SCENE(let_go)
{
    static sem_t ended;
    sem_init(&ended, 0, 0);
    cl_event gate = clCreateUserEvent(rig.context, NULL);
    OK(clSetContextDestructorCallback(rig.context, note_end, &ended));
    OK(clEnqueueCopyBuffer(rig.queue, rig.in, rig.out, 0, 0, 64, 1, &gate, NULL));
    rig_release(&rig);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clReleaseEvent(gate));
    sem_wait(&ended);
}
