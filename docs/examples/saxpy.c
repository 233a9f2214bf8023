/* y = a * x + y on the first device of each platform, checked on the host. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1024, MOST_PLATFORMS = 16 };

static const char *source = "kernel void saxpy(float a, global const float *x, global float *y) {\n"
                            "    size_t i = get_global_id(0);\n"
                            "    y[i] += a * x[i];\n"
                            "}\n";

static void check(cl_int error, const char *step)
{
    if (error == CL_SUCCESS)
        return;
    fprintf(stderr, "saxpy: %s failed with error %d\n", step, error);
    exit(EXIT_FAILURE);
}

static void saxpy(cl_device_id device, float a, float *x, float *y)
{
    const size_t global = N;
    const size_t bytes = N * sizeof *x;
    cl_int error;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check(error, "creating a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
    check(error, "creating a queue");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "building");
    cl_kernel kernel = clCreateKernel(program, "saxpy", NULL);
    cl_mem on_x =
        clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, x, &error);
    check(error, "creating x");
    cl_mem on_y = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, y, &error);
    check(error, "creating y");

    clSetKernelArg(kernel, 0, sizeof a, &a);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &on_x);
    clSetKernelArg(kernel, 2, sizeof(cl_mem), &on_y);
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL),
          "launching");
    check(clEnqueueReadBuffer(queue, on_y, CL_TRUE, 0, bytes, y, 0, NULL, NULL), "reading");

    clReleaseMemObject(on_x);
    clReleaseMemObject(on_y);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

static void verify(cl_device_id device)
{
    float x[N];
    float y[N];
    char name[256] = "";
    for (int i = 0; i < N; i++) {
        x[i] = (float)i;
        y[i] = 1;
    }
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    saxpy(device, 2, x, y);
    for (int i = 0; i < N; i++)
        if (y[i] != (float)(2 * i + 1)) {
            fprintf(stderr, "saxpy: element %d is %g on %s\n", i, y[i], name);
            exit(EXIT_FAILURE);
        }
    printf("saxpy: all %d results are right on %s\n", N, name);
}

int main(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    cl_int outcome = CL_DEVICE_NOT_FOUND;
    check(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count), "finding a platform");
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        cl_device_id device;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS) {
            verify(device);
            outcome = CL_SUCCESS;
        }
    }
    check(outcome, "finding a device");
    return EXIT_SUCCESS;
}
