/* Workloads for the benchmark. Each scene prints nanoseconds for one step. */
#include <dlfcn.h>

#include "../clients/scene.h"

static unsigned platform;
static size_t threads = 1;
static void (*step)(const struct rig *, unsigned long);

SCENE(platform)
{
    platform = (unsigned)scene_number;
}

SCENE(threads)
{
    threads = scene_number;
}

static void *run_steps(void *rig)
{
    step(rig, scene_number);
    return NULL;
}

static void measure(void (*steps)(const struct rig *, unsigned long))
{
    struct rig rig = rig_on(platform);
    steps(&rig, scene_number / 100 + 1);
    step = steps;
    uint64_t began = now_ns();
    if (threads > 1)
        scene_threads(threads, run_steps, &rig);
    else
        steps(&rig, scene_number);
    printf("%.2f\n", (double)(now_ns() - began) / (double)scene_number);
    rig_release(&rig);
}

#define WORKLOAD(name) \
    static void name##_steps(const struct rig *rig, unsigned long count); \
    SCENE(name) \
    { \
        measure(name##_steps); \
    } \
    __attribute__((aligned(64))) static void name##_steps(const struct rig *rig, \
                                                          unsigned long count)

WORKLOAD(argument)
{
    for (unsigned long i = 0; i < count; i++)
        clSetKernelArg(rig->kernel, 1, sizeof(cl_mem), &rig->in);
}

WORKLOAD(by_address)
{
    __typeof__(&clSetKernelArg) set =
        API_FUNCTION(__typeof__(set), dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), "clSetKernelArg"));
    for (unsigned long i = 0; i < count; i++)
        set(rig->kernel, 1, sizeof(cl_mem), &rig->in);
}

WORKLOAD(alternate)
{
    const struct rig both[] = {*rig, rig_on(platform + 1)};
    for (unsigned long i = 0; i < count; i++)
        clSetKernelArg(both[i % 2].kernel, 1, sizeof(cl_mem), &rig->in);
}

WORKLOAD(query)
{
    cl_uint units;
    for (unsigned long i = 0; i < count; i++)
        clGetDeviceInfo(rig->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
}

enum { BATCH = 1000 };

static void launch(const struct rig *rig, cl_command_queue queue, cl_event *event)
{
    OK(clEnqueueNDRangeKernel(queue, rig->kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){64}, 0, NULL,
                              event));
}

WORKLOAD(launch)
{
    for (unsigned long i = 1; i <= count; i++) {
        launch(rig, rig->queue, NULL);
        if (i % BATCH == 0 || i == count)
            clFinish(rig->queue);
    }
}

/* The least that timing every command can cost. */
WORKLOAD(launch_timed)
{
    cl_command_queue queue =
        clCreateCommandQueue(rig->context, rig->device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_event events[BATCH];
    cl_ulong time;
    for (unsigned long done = 0; done < count; done += BATCH) {
        size_t batch = SMALLER(count - done, BATCH);
        for (size_t i = 0; i < batch; i++)
            launch(rig, queue, &events[i]);
        clFinish(queue);
        for (size_t i = 0; i < batch; i++) {
            clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_START, sizeof time, &time,
                                    NULL);
            clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
            clReleaseEvent(events[i]);
        }
    }
    clReleaseCommandQueue(queue);
}

WORKLOAD(transfer)
{
    static float data[ITEMS];
    for (unsigned long i = 1; i <= count; i++)
        clEnqueueWriteBuffer(rig->queue, rig->in, i % BATCH == 0 || i == count, 0, sizeof data,
                             data, 0, NULL, NULL);
}

/* A loop as programs write it; each step is one call. */
WORKLOAD(mixed)
{
    static float data[ITEMS];
    for (unsigned long i = 0; i < count; i += 8) {
        const float factor = (float)i;
        cl_event event;
        clEnqueueWriteBuffer(rig->queue, rig->in, CL_FALSE, 0, sizeof data, data, 0, NULL, NULL);
        clSetKernelArg(rig->kernel, 0, sizeof(cl_mem), &rig->out);
        clSetKernelArg(rig->kernel, 1, sizeof(cl_mem), &rig->in);
        clSetKernelArg(rig->kernel, 2, sizeof factor, &factor);
        launch(rig, rig->queue, &event);
        clEnqueueReadBuffer(rig->queue, rig->out, CL_FALSE, 0, sizeof data, data, 1, &event, NULL);
        clReleaseEvent(event);
        clFinish(rig->queue);
    }
}

/* Kernels that keep a device busy, with some arithmetic on each item of two buffers in turn. */
SCENE(steady)
{
    const struct rig rig = rig_on(platform);
    cl_device_type type;
    OK(clGetDeviceInfo(rig.device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
    const size_t items = type & CL_DEVICE_TYPE_CPU ? 1 << 18 : 1 << 23;
    cl_kernel kernel =
        rig_kernel(&rig,
                   "kernel void relax(global float *to, global const float *from) {\n"
                   "    uint i = get_global_id(0), n = get_global_size(0);\n"
                   "    float x = from[(i + 1) % n] + from[(i + n - 1) % n] + i % 7;\n"
                   "    for (int k = 0; k < 4; k++) x = sqrt(x + 1);\n"
                   "    to[i] = x;\n"
                   "}",
                   "relax");
    const cl_mem buffers[] = {rig_buffer(&rig, items * sizeof(cl_float)),
                              rig_buffer(&rig, items * sizeof(cl_float))};
    OK(clEnqueueFillBuffer(rig.queue, buffers[1], &(cl_float){1}, sizeof(cl_float), 0,
                           items * sizeof(cl_float), 0, NULL, NULL));
    uint64_t began = now_ns();
    for (unsigned long i = 0; i < scene_number; i++) {
        OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[i % 2]));
        OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[1 - i % 2]));
        OK(clEnqueueNDRangeKernel(rig.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    }
    OK(clFinish(rig.queue));
    printf("%.2f\n", (double)(now_ns() - began) / (double)scene_number);
}

/* From the first call to the first device. */
SCENE(start)
{
    cl_device_id device;
    uint64_t began = now_ns();
    OK(clGetDeviceIDs(rig_platform(platform), CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    printf("%.0f\n", (double)(now_ns() - began));
}

/* A loop for capture: each launch gets 20 MB of noise, and changes `items` words of each half.
 * Prints nanoseconds for the whole loop. */
static void time_loop_over(size_t items)
{
    enum { WORDS = 2500000 };
    const struct rig rig = rig_on(platform);
    cl_kernel kernel =
        rig_kernel(&rig,
                   "kernel void stir(global uint *to, global uint *from, uint step) {\n"
                   "    uint i = get_global_id(0), n = (from[i] + i + step) * 0x9e3779b1;\n"
                   "    to[i] = (n ^ n >> 15) * 0x85ebca6b;\n"
                   "    from[i] = n;\n"
                   "}",
                   "stir");
    const cl_mem buffers[] = {rig_buffer(&rig, WORDS * sizeof(cl_uint)),
                              rig_buffer(&rig, WORDS * sizeof(cl_uint))};
    cl_uint *noise = malloc(WORDS * sizeof *noise);
    REQUIRE(noise);
    uint64_t state = 1;
    for (cl_uint i = 0; i < LENGTH(buffers); i++) {
        for (size_t at = 0; at < WORDS; at++) {
            state = state * UINT64_C(6364136223846793005) + 1;
            noise[at] = (cl_uint)(state >> 32);
        }
        OK(clEnqueueWriteBuffer(rig.queue, buffers[i], CL_TRUE, 0, WORDS * sizeof *noise, noise, 0,
                                NULL, NULL));
        OK(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));
    }
    free(noise);
    uint64_t began = now_ns();
    for (cl_uint i = 0; i < scene_number; i++) {
        OK(clSetKernelArg(kernel, 2, sizeof i, &i));
        OK(clEnqueueNDRangeKernel(rig.queue, kernel, 1, NULL, &(size_t){SMALLER(items, WORDS)},
                                  NULL, 0, NULL, NULL));
    }
    OK(clFinish(rig.queue));
    printf("%.0f\n", (double)(now_ns() - began));
}

SCENE(change_little)
{
    time_loop_over(ITEMS);
}

SCENE(change_all)
{
    time_loop_over(SIZE_MAX);
}
