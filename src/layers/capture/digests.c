#include "layers/capture/digests.h"

#include <sys/auxv.h>

#include "format/capture_file.h"
#include "layers/generic.h"

enum { SUMS = 4, LARGEST_GROUP = 256, KEY_WORDS = CAPTURE_BLOCK / 4 + SUMS * 4 };

/* Each sum uses the key from one vector further on. */
static const char *source =
    "ulong nh(uint4 m, uint4 k) {\n"
    "    m += k;\n"
    "    return (ulong)m.x * m.y + (ulong)m.z * m.w;\n"
    "}\n"
    "kernel void oclmux_digest(global const uint4 *data, ulong first, uint vectors,\n"
    "                          global const uint4 *key, global ulong4 *sums, local ulong4 *part) "
    "{\n"
    "    size_t me = get_local_id(0), group = get_local_size(0);\n"
    "    ulong4 sum = 0;\n"
    "    data += first + get_group_id(0) * vectors;\n"
    "    for (size_t i = me; i < vectors; i += group) {\n"
    "        uint4 m = data[i];\n"
    "        sum += (ulong4)(nh(m, key[i]), nh(m, key[i + 1]), nh(m, key[i + 2]), nh(m, key[i + "
    "3]));\n"
    "    }\n"
    "    part[me] = sum;\n"
    "    for (size_t step = group / 2; step; step /= 2) {\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        if (me < step)\n"
    "            part[me] += part[me + step];\n"
    "    }\n"
    "    if (!me)\n"
    "        sums[get_group_id(0)] = part[0];\n"
    "}\n";

enum { AT_DATA, AT_FIRST, AT_VECTORS, AT_KEY, AT_SUMS, AT_PART };

/* Stretched from the random bytes that the kernel gives every process. */
static void *process_key(void)
{
    static struct digest key[KEY_WORDS * sizeof(cl_uint) / sizeof(struct digest)];
    struct digest seed[2] = {digest_of(generic_pointer(getauxval(AT_RANDOM)), sizeof *seed)};
    for (size_t i = 0; i < LENGTH(key); i++) {
        seed[1].low = i;
        key[i] = digest_of(seed, sizeof seed);
    }
    return key;
}

static cl_kernel build_kernel(cl_context context, cl_device_id device)
{
    const union layer_table *cl = host.driver;
    cl_program program = cl->clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (!program)
        return NULL;
    cl_kernel kernel = cl->clBuildProgram(program, 1, &device, "", NULL, NULL) == CL_SUCCESS
                           ? cl->clCreateKernel(program, "oclmux_digest", NULL)
                           : NULL;
    cl->clReleaseProgram(program);
    return kernel;
}

static bool set(const struct digester *digester, cl_uint index, size_t size, const void *value)
{
    return host.driver->clSetKernelArg(digester->kernel, index, size, value) == CL_SUCCESS;
}

static bool equip(struct digester *digester, cl_context context, cl_device_id device)
{
    const union layer_table *cl = host.driver;
    size_t limit = 0;
    digester->kernel = build_kernel(context, device);
    if (!digester->kernel || !HOST_ASK(limit, clGetKernelWorkGroupInfo, digester->kernel, device,
                                       CL_KERNEL_WORK_GROUP_SIZE))
        return false;
    for (digester->group = LARGEST_GROUP; digester->group > LARGER(limit, 1);)
        digester->group /= 2;
    digester->key = cl->clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                       KEY_WORDS * sizeof(cl_uint), process_key(), NULL);
    digester->sums = cl->clCreateBuffer(context, CL_MEM_WRITE_ONLY,
                                        DIGESTS_AT_ONCE * sizeof(cl_ulong[SUMS]), NULL, NULL);
    digester->pinned =
        cl->clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, DIGESTER_STAGE, NULL, NULL);
    if (!digester->key || !digester->sums || !digester->pinned)
        return false;
    digester->stage =
        cl->clEnqueueMapBuffer(digester->queue, digester->pinned, CL_TRUE,
                               CL_MAP_READ | CL_MAP_WRITE, 0, DIGESTER_STAGE, 0, NULL, NULL, NULL);
    return digester->stage &&
           set(digester, AT_VECTORS, sizeof(cl_uint),
               &(cl_uint){CAPTURE_BLOCK / sizeof(cl_uint4)}) &&
           set(digester, AT_KEY, sizeof(cl_mem), &digester->key) &&
           set(digester, AT_SUMS, sizeof(cl_mem), &digester->sums) &&
           set(digester, AT_PART, digester->group * sizeof(cl_ulong[SUMS]), NULL);
}

bool digester_prepare(struct digester *digester, cl_command_queue queue, cl_context context,
                      cl_device_id device)
{
    if (digester->was_tried)
        return digester->kernel;
    digester->queue = queue;
    if (!equip(digester, context, device))
        digester_release(digester);
    digester->was_tried = true;
    return digester->kernel;
}

bool digester_name(const struct digester *digester, cl_mem buffer, size_t offset, size_t count,
                   struct digest *names)
{
    const union layer_table *cl = host.driver;
    cl_event summed = NULL;
    bool done = set(digester, AT_DATA, sizeof(cl_mem), &buffer) &&
                set(digester, AT_FIRST, sizeof(cl_ulong), &(cl_ulong){offset / sizeof(cl_uint4)}) &&
                cl->clEnqueueNDRangeKernel(digester->queue, digester->kernel, 1, NULL,
                                           &(size_t){count * digester->group}, &digester->group, 0,
                                           NULL, &summed) == CL_SUCCESS &&
                cl->clEnqueueReadBuffer(digester->queue, digester->sums, CL_TRUE, 0,
                                        count * sizeof(cl_ulong[SUMS]), digester->stage, 1, &summed,
                                        NULL) == CL_SUCCESS;
    if (summed)
        cl->clReleaseEvent(summed);
    /* Some drivers' kernels keep their arguments alive. */
    set(digester, AT_DATA, sizeof(cl_mem), &digester->key);
    for (size_t i = 0; done && i < count; i++)
        names[i] = digest_of(digester->stage + i * sizeof(cl_ulong[SUMS]), sizeof(cl_ulong[SUMS]));
    return done;
}

void digester_release(struct digester *digester)
{
    KEEP_ERRNO;
    const union layer_table *cl = host.driver;
    const cl_mem buffers[] = {digester->key, digester->sums, digester->pinned};
    if (digester->stage)
        cl->clEnqueueUnmapMemObject(digester->queue, digester->pinned, digester->stage, 0, NULL,
                                    NULL);
    for (size_t i = 0; i < LENGTH(buffers); i++)
        if (buffers[i])
            cl->clReleaseMemObject(buffers[i]);
    if (digester->kernel)
        cl->clReleaseKernel(digester->kernel);
    *digester = (struct digester){0};
}
