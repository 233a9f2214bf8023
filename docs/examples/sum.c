/* Adds 64 numbers with a kernel that lacks its barriers, and so is right only where 32 work-items
 * move in step. docs/comparing.md finds that out.
 *
 *   cc -g sum.c -o sum -lOpenCL
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

static const char *source = "kernel void sum(global float *numbers) {\n"
                            "    volatile local float part[32];\n"
                            "    int me = get_local_id(0);\n"
                            "    part[me] = numbers[me] + numbers[me + 32];\n"
                            "    for (int step = 16; step; step /= 2)\n"
                            "        if (me < step) part[me] += part[me + step];\n"
                            "    if (me == 0) numbers[0] = part[0];\n"
                            "}\n";

int main(void)
{
    float numbers[64];
    const size_t items = 32;
    cl_platform_id platform;
    cl_device_id device;
    for (int i = 0; i < 64; i++)
        numbers[i] = (float)i;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) {
        fputs("sum: there is no device\n", stderr);
        return 1;
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "sum", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL);
    cl_int status =
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL);
    printf("%g\n", (double)numbers[0]);
    return status != CL_SUCCESS;
}
