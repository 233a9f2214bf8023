#include "scene.h"

#include <pthread.h>

static struct scene *scenes;
unsigned long scene_number;
const char *scene_text;

void scene_add(struct scene *scene)
{
    scene->next = scenes;
    scenes = scene;
}

void scene_fail(const char *file, int line, const char *what)
{
    fprintf(stderr, "%s:%d: %s does not hold\n", file, line, what);
    exit(99);
}

cl_platform_id rig_platform(unsigned index)
{
    cl_platform_id platforms[8];
    cl_uint count = 0;
    OK(clGetPlatformIDs(LENGTH(platforms), platforms, &count));
    REQUIRE(index < SMALLER(count, LENGTH(platforms)));
    return platforms[index];
}

cl_program rig_program(const struct rig *rig, const char *source)
{
    cl_program program = clCreateProgramWithSource(rig->context, 1, &source, NULL, NULL);
    REQUIRE(program);
    return program;
}

cl_kernel rig_kernel(const struct rig *rig, const char *source, const char *name)
{
    cl_program program = rig_program(rig, source);
    OK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    REQUIRE(kernel);
    OK(clReleaseProgram(program));
    return kernel;
}

cl_mem rig_buffer(const struct rig *rig, size_t size)
{
    cl_mem buffer = clCreateBuffer(rig->context, CL_MEM_READ_WRITE, size, NULL, NULL);
    REQUIRE(buffer);
    return buffer;
}

struct rig rig_on(unsigned platform)
{
    const float factor = 2;
    struct rig rig = {.platform = rig_platform(platform)};
    OK(clGetDeviceIDs(rig.platform, CL_DEVICE_TYPE_ALL, 1, &rig.device, NULL));
    REQUIRE(rig.context = clCreateContext(NULL, 1, &rig.device, NULL, NULL, NULL));
    REQUIRE(rig.queue = clCreateCommandQueue(rig.context, rig.device, 0, NULL));
    rig.program = rig_program(
        &rig, "kernel void scale(global float *out, global const float *in, float factor) {\n"
              "    out[get_global_id(0)] = factor * in[get_global_id(0)];\n"
              "}\n");
    OK(clBuildProgram(rig.program, 0, NULL, "", NULL, NULL));
    REQUIRE(rig.kernel = clCreateKernel(rig.program, "scale", NULL));
    rig.in = rig_buffer(&rig, ITEMS * sizeof(float));
    rig.out = rig_buffer(&rig, ITEMS * sizeof(float));
    OK(clSetKernelArg(rig.kernel, 0, sizeof(cl_mem), &rig.out));
    OK(clSetKernelArg(rig.kernel, 1, sizeof(cl_mem), &rig.in));
    OK(clSetKernelArg(rig.kernel, 2, sizeof factor, &factor));
    return rig;
}

void rig_release(const struct rig *rig)
{
    clReleaseMemObject(rig->in);
    clReleaseMemObject(rig->out);
    clReleaseKernel(rig->kernel);
    clReleaseProgram(rig->program);
    clReleaseCommandQueue(rig->queue);
    clReleaseContext(rig->context);
}

void scene_threads(size_t count, void *(*run)(void *), struct rig *rig)
{
    pthread_t threads[64];
    REQUIRE(count <= LENGTH(threads));
    for (size_t i = 0; i < count; i++)
        REQUIRE(pthread_create(&threads[i], NULL, run, rig) == 0);
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

int main(int count, char **words)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = 1; i < count; i++) {
        const char *word = words[i];
        size_t size = strcspn(word, "=");
        const struct scene *scene = scenes;
        while (scene && (strncmp(scene->name, word, size) != 0 || scene->name[size]))
            scene = scene->next;
        REQUIRE(scene);
        scene_text = word[size] ? word + size + 1 : "1";
        scene_number = strtoul(scene_text, NULL, 10);
        scene->play();
    }
    return EXIT_SUCCESS;
}
