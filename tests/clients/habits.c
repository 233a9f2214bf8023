/* Ways to waste time, for `report` to advise on. With `thrifty` first, each scene does the same
 * work without the waste. */
#include "data.h"
#include "oclmux.h"

enum { ROUNDS = 32, LARGE = 1 << 20 };

static bool is_thrifty;
static char host[LARGE];

SCENE(thrifty)
{
    is_thrifty = true;
}

static void write_bytes(const struct rig *rig, cl_mem to, cl_bool blocking, size_t size)
{
    OK(clEnqueueWriteBuffer(rig->queue, to, blocking, 0, size, host, 0, NULL, NULL));
}

static void launch(const struct rig *rig)
{
    data_launch(rig->queue, rig->kernel, ITEMS);
}

DATA(round_trips)
{
    cl_mem buffer = rig_buffer(rig, LARGE);
    for (int i = 0; i < ROUNDS; i++) {
        launch(rig);
        OK(clEnqueueReadBuffer(rig->queue, buffer, CL_TRUE, 0, LARGE, host, 0, NULL, NULL));
        if (!is_thrifty)
            write_bytes(rig, buffer, CL_FALSE, LARGE);
    }
}

DATA(small_writes)
{
    for (int i = 0; i < (is_thrifty ? 1 : ROUNDS); i++)
        write_bytes(rig, rig->in, CL_FALSE, is_thrifty ? ROUNDS * 4 : 4);
}

DATA(blocking_writes)
{
    cl_mem buffer = rig_buffer(rig, LARGE);
    for (int i = 0; i < ROUNDS; i++)
        write_bytes(rig, buffer, !is_thrifty, LARGE);
}

DATA(waits_between)
{
    for (int i = 0; i < ROUNDS; i++) {
        launch(rig);
        if (!is_thrifty)
            OK(clFinish(rig->queue));
    }
}

DATA(rebuilds)
{
    static const char *const options[] = {"-DN=1", "-DN=2"};
    for (size_t i = 0; i < LENGTH(options); i++)
        OK(clBuildProgram(rig_program(rig, "kernel void k() {}"), 0, NULL, options[is_thrifty * i],
                          NULL, NULL));
}

DATA(kernels_in_loop)
{
    for (int i = 0; i < ROUNDS; i++) {
        cl_kernel kernel = clCreateKernel(rig->program, "scale", NULL);
        if (!is_thrifty)
            OK(clReleaseKernel(kernel));
    }
}

DATA(one_group)
{
    for (int i = 0; i < 100 * ROUNDS; i++)
        OK(clEnqueueNDRangeKernel(rig->queue, rig->kernel, 1, NULL,
                                  &(size_t){is_thrifty ? ITEMS : 64}, &(size_t){64}, 0, NULL,
                                  NULL));
}

/* Two kernels of one name, in named ranges; with `thrifty`, the second is launched less often. */
DATA(frames)
{
    const cl_kernel namesakes[] = {
        rig_kernel(rig, "kernel void advance(global int *n) { n[get_global_id(0)] = 1; }",
                   "advance"),
        rig_kernel(rig, "kernel void advance(global int *n) { n[get_global_id(0)] += 2; }",
                   "advance"),
    };
    OK(clReleaseMemObject(rig_buffer(rig, 3 * (size_t)LARGE)));
    cl_mem buffer = rig_buffer(rig, LARGE);
    for (int frame = 0; frame < ROUNDS; frame++) {
        oclmux_range_push("frame");
        SET(namesakes[0], 0, buffer);
        SET(namesakes[1], 0, buffer);
        data_launch(rig->queue, namesakes[0], ITEMS);
        oclmux_range_push("refine");
        for (int i = 0; i < (is_thrifty ? 1 : 20); i++)
            OK(clEnqueueNDRangeKernel(rig->queue, namesakes[1], 2, NULL, (size_t[]){64, 1},
                                      (size_t[]){16, 1}, 0, NULL, NULL));
        oclmux_range_pop();
        data_at(rig, buffer, 0);
        oclmux_range_pop();
    }
}

/* The device is idle for a second, while the host sleeps. */
DATA(pause)
{
    launch(rig);
    OK(clFinish(rig->queue));
    sleep_ns(SECOND);
    write_bytes(rig, rig->in, CL_TRUE, 4);
}

/* As a C++ compiler would name solver::step(int). */
void mangled_function(const struct rig *rig) __asm__("_ZN6solver4stepEi");
NEVER_INLINE void mangled_function(const struct rig *rig)
{
    clCreateBuffer(rig->context, 0, 0, NULL, NULL);
}

DATA(mangled)
{
    mangled_function(rig);
}

DATA(scalars)
{
    cl_program program = rig_program(
        rig, "typedef float real;\n"
             "kernel void k(const float a, int b, unsigned int c, double d, short2 e, real f) {}");
    OK(clBuildProgram(program, 0, NULL, "-DPLAIN", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    SET(kernel, 0, (cl_float){0.25F});
    SET(kernel, 1, (cl_int){-7});
    SET(kernel, 2, (cl_uint){4000000000U});
    SET(kernel, 3, (cl_double){3});
    OK(clSetKernelArg(kernel, 4, sizeof(cl_short2), (cl_short[]){1, -2}));
    SET(kernel, 5, (cl_float){0.25F});
}

/* Eight lines leave a small buffer each, and one leaves two large ones. */
DATA(many_held)
{
#define LEAVE(size) REQUIRE(clCreateBuffer(rig->context, 0, size, NULL, NULL))
    LEAVE(1);
    LEAVE(2);
    LEAVE(3);
    LEAVE(4);
    LEAVE(5);
    LEAVE(6);
    LEAVE(7);
    LEAVE(8);
    REQUIRE(clCreateBuffer(rig->context, 0, LARGE, NULL, NULL) &&
            clCreateBuffer(rig->context, 0, LARGE, NULL, NULL));
}
