/* One faulty program for each kind of finding. */
#include "scene.h"

#define MISTAKE(name) \
    static void make_##name(const struct rig *rig); \
    SCENE(name) \
    { \
        struct rig rig = rig_on(0); \
        make_##name(&rig); \
        rig_release(&rig); \
    } \
    static void make_##name(const struct rig *rig)

static float data[2 * ITEMS];

static void launch(const struct rig *rig, cl_kernel kernel, size_t global, size_t local)
{
    clEnqueueNDRangeKernel(rig->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    clFinish(rig->queue);
}

static size_t device_limit(const struct rig *rig, cl_device_info param)
{
    cl_ulong limit = 0;
    OK(clGetDeviceInfo(rig->device, param, sizeof limit, &limit, NULL));
    return (size_t)limit;
}

MISTAKE(uneven_groups)
{
    for (unsigned long i = 0; i < scene_number; i++)
        clEnqueueNDRangeKernel(rig->queue, rig->kernel, 1, NULL, &(size_t){1000}, &(size_t){64}, 0,
                               NULL, NULL);
}

MISTAKE(large_group)
{
    size_t size = 2 * device_limit(rig, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    launch(rig, rig->kernel, size, size);
}

MISTAKE(required_group)
{
    cl_kernel kernel = rig_kernel(
        rig, "kernel __attribute__((reqd_work_group_size(32, 1, 1))) void fixed() {}", "fixed");
    launch(rig, kernel, 64, 64);
    clReleaseKernel(kernel);
}

MISTAKE(unset_argument)
{
    cl_kernel kernel = clCreateKernel(rig->program, "scale", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &rig->out);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &rig->in);
    launch(rig, kernel, ITEMS, 64);
    clReleaseKernel(kernel);
}

MISTAKE(argument_size)
{
    cl_kernel kernel = clCreateKernel(rig->program, "scale", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &rig->out);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &rig->in);
    clSetKernelArg(kernel, 2, sizeof(double), &(double){2});
    launch(rig, kernel, ITEMS, 64);
    clReleaseKernel(kernel);
}

MISTAKE(argument_index)
{
    clSetKernelArg(rig->kernel, 3, sizeof(float), data);
}

MISTAKE(local_memory)
{
    cl_kernel kernel = rig_kernel(rig,
                                  "kernel void tile(global int *out, local int *t) { t[0] = 1; "
                                  "barrier(1); *out = t[*out & 1]; }",
                                  "tile");
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &rig->out);
    clSetKernelArg(kernel, 1, 2 * device_limit(rig, CL_DEVICE_LOCAL_MEM_SIZE), NULL);
    launch(rig, kernel, 64, 64);
    clReleaseKernel(kernel);
}

MISTAKE(large_buffer)
{
    cl_mem buffer = clCreateBuffer(rig->context, 0,
                                   8 * device_limit(rig, CL_DEVICE_MAX_MEM_ALLOC_SIZE), NULL, NULL);
    clEnqueueReadBuffer(rig->queue, buffer, CL_TRUE, 0, 4, data, 0, NULL, NULL);
}

MISTAKE(host_pointer)
{
    clCreateBuffer(rig->context, CL_MEM_READ_ONLY, sizeof data, data, NULL);
}

MISTAKE(read_past_end)
{
    clEnqueueReadBuffer(rig->queue, rig->out, CL_TRUE, 16, ITEMS * sizeof(float), data, 0, NULL,
                        NULL);
}

MISTAKE(kernel_name)
{
    clCreateKernel(rig->program, "scal", NULL);
}

MISTAKE(not_built)
{
    cl_program program = rig_program(rig, "kernel void nothing() {}");
    clCreateKernel(program, "nothing", NULL);
    clReleaseProgram(program);
}

MISTAKE(no_profiling)
{
    cl_event event;
    cl_ulong time;
    clEnqueueMarkerWithWaitList(rig->queue, 0, NULL, &event);
    clFinish(rig->queue);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
    clReleaseEvent(event);
}

MISTAKE(newer_function)
{
    clCreateBufferWithProperties(rig->context, NULL, 0, 64, NULL, NULL);
}

MISTAKE(failed_build)
{
    cl_program program =
        rig_program(rig, "kernel void k(global int *x) {\n    x[0] = missing;\n}\n");
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &rig->out);
    launch(rig, kernel, 64, 64);
    clReleaseProgram(program);
}

SCENE(no_accelerator)
{
    cl_device_id device = NULL;
    clGetDeviceIDs(rig_platform(0), CL_DEVICE_TYPE_ACCELERATOR, 1, &device, NULL);
}

MISTAKE(probes)
{
    size_t size;
    play_no_accelerator();
    clGetDeviceInfo(rig->device, 0x4fff, 0, NULL, &size);
}

MISTAKE(leak)
{
    for (unsigned long i = 0; i < scene_number; i++)
        REQUIRE(clCreateBuffer(rig->context, 0, 1024, NULL, NULL));
}

/* The queue keeps the context alive, so these two do not crash. */
MISTAKE(use_after_release)
{
    cl_context context = clCreateContext(NULL, 1, &rig->device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, rig->device, 0, NULL);
    clReleaseContext(context);
    clReleaseMemObject(clCreateBuffer(context, 0, 64, NULL, NULL));
    clReleaseCommandQueue(queue);
}

MISTAKE(double_release)
{
    cl_context context = clCreateContext(NULL, 1, &rig->device, NULL, NULL, NULL);
    clCreateCommandQueue(context, rig->device, 0, NULL);
    clCreateBuffer(context, 0, 64, NULL, NULL);
    clReleaseContext(context);
    clReleaseContext(context);
}

MISTAKE(released_argument)
{
    cl_mem buffer = rig_buffer(rig, ITEMS * sizeof(float));
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){0, 64}, NULL);
    clSetKernelArg(rig->kernel, 1, sizeof(cl_mem), &buffer);
    clReleaseMemObject(buffer);
    launch(rig, rig->kernel, ITEMS, 64);
    clReleaseMemObject(part);
}

/* The number is the platform of the other context. */
MISTAKE(mixed)
{
    struct rig other = rig_on((unsigned)scene_number);
    clEnqueueReadBuffer(other.queue, rig->out, CL_TRUE, 0, 4, data, 0, NULL, NULL);
    rig_release(&other);
}

MISTAKE(never_unmapped)
{
    void *first =
        clEnqueueMapBuffer(rig->queue, rig->in, CL_TRUE, CL_MAP_READ, 0, 32, 0, NULL, NULL, NULL);
    clEnqueueUnmapMemObject(rig->queue, rig->in, first, 0, NULL, NULL);
    clEnqueueMapBuffer(rig->queue, rig->out, CL_TRUE, CL_MAP_WRITE, 0, 64, 0, NULL, NULL, NULL);
}

/* Runs a kernel k(global int *x) on `groups` work-groups of 64, with x zeroed. */
static void run_source(const struct rig *rig, const char *source, size_t groups)
{
    cl_kernel kernel = rig_kernel(rig, source, "k");
    clEnqueueWriteBuffer(rig->queue, rig->out, CL_TRUE, 0, ITEMS * sizeof(float), data, 0, NULL,
                         NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &rig->out);
    launch(rig, kernel, groups * 64, 64);
    clReleaseKernel(kernel);
}

MISTAKE(endless_kernel)
{
    run_source(rig, "kernel void k(volatile global int *x) { while (!*x); }", 2);
}

MISTAKE(unset_event)
{
    cl_event gate = clCreateUserEvent(rig->context, NULL);
    clEnqueueReadBuffer(rig->queue, rig->out, CL_TRUE, 0, 4, data, 1, &gate, NULL);
}

MISTAKE(crashing_kernel)
{
    run_source(rig, "kernel void k(global int *x) { *(volatile global int *)(size_t)*x = 1; }", 2);
}

MISTAKE(reduction)
{
    run_source(rig,
               "kernel void k(global int *x) {\n"
               "    size_t i = get_global_id(0);\n"
               "    for (size_t step = get_global_size(0) / 2; step; step /= 2) {\n"
               "        if (i < step) x[i] += x[i + step] + 1;\n"
               "        barrier(CLK_GLOBAL_MEM_FENCE);\n"
               "    }\n"
               "}\n",
               scene_number);
}

MISTAKE(out_of_bounds)
{
    run_source(rig, "kernel void k(global int *x) {\n    x[get_global_id(0) + 1000] = 1;\n}\n", 4);
}

MISTAKE(host_pointer_as_buffer)
{
    const float *pointer = data;
    clSetKernelArg(rig->kernel, 1, sizeof pointer, &pointer);
}

MISTAKE(shared_memory)
{
    void *memory = clSVMAlloc(rig->context, CL_MEM_READ_WRITE, 64, 0);
    clEnqueueSVMMap(rig->queue, CL_TRUE, CL_MAP_WRITE, memory, 64, 0, NULL, NULL);
    for (unsigned long i = 0; i < scene_number; i++)
        clSVMFree(rig->context, memory);
}

SCENE(count_accelerators)
{
    cl_uint count;
    clGetDeviceIDs(rig_platform(0), CL_DEVICE_TYPE_ACCELERATOR, 0, NULL, &count);
    exit((int)scene_number);
}
