/* Each rank sums its share of 0, 1, 2, ... on its first device. Later ranks get more of the work,
 * so that a report has an imbalance to show. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <mpi.h>
#include <stdio.h>

enum { ITEMS = 256, SHARE = 1 << 16 };

static const char *source =
    "kernel void sum(global ulong *out, ulong from, ulong to) {\n"
    "    volatile ulong total = 0;\n"
    "    for (ulong i = from + get_global_id(0); i < to; i += get_global_size(0))\n"
    "        total += i;\n"
    "    out[get_global_id(0)] = total;\n"
    "}\n";

static cl_ulong boundary(int rank)
{
    return (cl_ulong)rank * (cl_ulong)(rank + 1) / 2 * SHARE * ITEMS;
}

static cl_ulong sum_on(cl_device_id device, cl_ulong from, cl_ulong to)
{
    cl_ulong parts[ITEMS] = {0};
    cl_ulong total = 0;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "sum", NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof parts, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &out);
    clSetKernelArg(kernel, 1, sizeof from, &from);
    clSetKernelArg(kernel, 2, sizeof to, &to);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof parts, parts, 0, NULL, NULL);
    for (int i = 0; i < ITEMS; i++)
        total += parts[i];
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return total;
}

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    cl_uint devices = 0;
    char name[256] = "no device";
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, &devices);
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    printf("rank %d sees %u device: %s\n", rank, devices, name);

    cl_ulong own = sum_on(device, boundary(rank), boundary(rank + 1));
    cl_ulong all = 0;
    MPI_Allreduce(&own, &all, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
    int right = all == boundary(ranks) / 2 * (boundary(ranks) - 1);
    if (rank == 0)
        puts(right ? "the sum is right" : "the sum is wrong");
    return !right;
}
