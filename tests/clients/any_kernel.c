/* Runs the kernel k(global T *out, global const float *in) of a file, over 1,024 items:
 *   client options=-DX group=64 times=3 kernel=FILE
 * `in` holds 0, 1, 2 and so on, and `out` is new. The scene prints the first four words of `out`.
 */
#include "data.h"

static const char *options = "";
static size_t group;
static unsigned long times = 1;

SCENE(options)
{
    options = scene_text;
}

SCENE(group)
{
    group = scene_number;
}

SCENE(times)
{
    times = scene_number;
}

static cl_kernel kernel_in_file(const struct rig *rig, const char *path)
{
    static char source[1 << 14];
    source[data_read_file(path, source, sizeof source)] = '\0';
    cl_program program = rig_program(rig, source);
    OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    REQUIRE(kernel);
    return kernel;
}

DATA(kernel)
{
    static float numbers[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        numbers[i] = (float)i;
    OK(clEnqueueWriteBuffer(rig->queue, rig->in, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL,
                            NULL));
    cl_kernel kernel = kernel_in_file(rig, scene_text);
    SET(kernel, 0, rig->out);
    SET(kernel, 1, rig->in);
    for (unsigned long i = 0; i < times; i++)
        OK(clEnqueueNDRangeKernel(rig->queue, kernel, 1, NULL, &(size_t){ITEMS},
                                  group ? &group : NULL, 0, NULL, NULL));
    for (size_t i = 0; i < 4; i++)
        printf("%x%c", (unsigned)data_at(rig, rig->out, i), i < 3 ? ' ' : '\n');
}

/* Each launch changes all of 4 MiB, in a way that does not compress. */
DATA(churn)
{
    enum { COUNT = 1 << 20 };
    cl_kernel kernel = rig_kernel(rig,
                                  "kernel void churn(global uint *n) { n += get_global_id(0); *n = "
                                  "*n * *n * 69069 + *n * 5 + 1; }",
                                  "churn");
    cl_mem numbers = data_counting(rig, 0, COUNT);
    SET(kernel, 0, numbers);
    for (unsigned long i = 0; i < scene_number; i++)
        data_launch(rig->queue, kernel, COUNT);
}
