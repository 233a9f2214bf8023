#include "layers/queries.h"

#include "base/text.h"
#include "format/scalars.h"
#include "layers/chain.h"
#include "layers/registry.h"

enum { DEVICES_ASKED = 64, ARGS_ASKED = 256 };

/* One of the functions in `ask`, about `subject` and maybe a device or an argument. */
struct query {
    enum api_id function;
    void *subject;
    cl_device_id device;
    cl_uint argument;
};

struct devices {
    cl_device_id id[DEVICES_ASKED];
    size_t count;
};

static cl_int ask(const struct query *query, cl_uint key, size_t size, void *value,
                  size_t *size_ret)
{
    KEEP_ERRNO;
    const union layer_table *driver = &chain_driver;
    void *subject = query->subject;
    switch (query->function) {
    case API_clGetDeviceInfo:
        return driver->clGetDeviceInfo(subject, key, size, value, size_ret);
    case API_clGetContextInfo:
        return driver->clGetContextInfo(subject, key, size, value, size_ret);
    case API_clGetProgramInfo:
        return driver->clGetProgramInfo(subject, key, size, value, size_ret);
    case API_clGetProgramBuildInfo:
        return driver->clGetProgramBuildInfo(subject, query->device, key, size, value, size_ret);
    case API_clGetKernelInfo:
        return driver->clGetKernelInfo(subject, key, size, value, size_ret);
    case API_clGetKernelArgInfo:
        return driver->clGetKernelArgInfo(subject, query->argument, key, size, value, size_ret);
    case API_clGetKernelWorkGroupInfo:
        return driver->clGetKernelWorkGroupInfo(subject, query->device, key, size, value, size_ret);
    default:
        return driver->clGetImageInfo(subject, key, size, value, size_ret);
    }
}

/* Returns whether there is an answer. */
static bool ask_all(const struct query *query, cl_uint key, struct text *answer)
{
    size_t size = 0;
    answer->size = 0;
    if (ask(query, key, 0, NULL, &size) == CL_SUCCESS && size && size <= SOURCE_LIMIT &&
        text_reserve(answer, size) &&
        ask(query, key, size, memset(answer->data, 0, size), NULL) == CL_SUCCESS)
        answer->size = size;
    return answer->size;
}

/* Tells the answer under the key `as`. Returns its first word, or 0. */
static uint64_t tell_as(const struct query *query, cl_uint key, cl_uint as)
{
    KEEP_ERRNO;
    TEXT(answer);
    if (!ask_all(query, key, &answer))
        return 0;
    size_t size = answer.size;
    const struct fact fact = {.subject = (uintptr_t)query->subject,
                              .key = as,
                              .aux = query->device ? (uintptr_t)query->device : query->argument,
                              .value = {size, (const uint8_t *)answer.data}};
    chain_tell(&fact);
    return value_at(&fact.value, 0, size);
}

static uint64_t tell(const struct query *query, cl_uint key)
{
    return tell_as(query, key, key);
}

static void list_devices(const struct query *owner, cl_uint key, struct devices *devices)
{
    size_t size = 0;
    bool known = ask(owner, key, sizeof devices->id, devices->id, &size) == CL_SUCCESS;
    devices->count = known ? SMALLER(size / sizeof(cl_device_id), DEVICES_ASKED) : 0;
}

static void tell_devices(const struct devices *devices)
{
    static const cl_uint keys[] = {
        CL_DEVICE_NAME,
        CL_DEVICE_TYPE,
        CL_DEVICE_PLATFORM,
        CL_DEVICE_VERSION,
        CL_DEVICE_EXTENSIONS,
        CL_DEVICE_MAX_COMPUTE_UNITS,
        CL_DEVICE_IMAGE_SUPPORT,
        CL_DEVICE_SVM_CAPABILITIES,
        CL_DEVICE_EXECUTION_CAPABILITIES,
        CL_DEVICE_PIPE_SUPPORT,
        CL_DEVICE_IL_VERSION,
        CL_DEVICE_MAX_ON_DEVICE_QUEUES,
        CL_DEVICE_MAX_WORK_GROUP_SIZE,
        CL_DEVICE_MAX_WORK_ITEM_SIZES,
        CL_DEVICE_LOCAL_MEM_SIZE,
        CL_DEVICE_MAX_MEM_ALLOC_SIZE,
        CL_DEVICE_MEM_BASE_ADDR_ALIGN,
        CL_DEVICE_QUEUE_PROPERTIES,
        CL_DEVICE_IMAGE2D_MAX_WIDTH,
        CL_DEVICE_IMAGE2D_MAX_HEIGHT,
    };
    for (size_t i = 0; i < devices->count; i++)
        for (size_t k = 0; k < LENGTH(keys); k++)
            tell(&(struct query){API_clGetDeviceInfo, devices->id[i]}, keys[k]);
}

/* The text is kept, so a program that makes a context for each job gets it only once. */
static void tell_place(cl_device_id device)
{
    KEEP_ERRNO;
    static const struct layer owner;
    struct known {
        struct attachment attachment;
        const char *_Atomic place;
    } *known = (struct known *)registry_attach(&owner, TYPE_DEVICE, device, sizeof *known);
    if (!known)
        return;
    const char *place = known->place ? known->place : bottom_device_place(device);
    known->place = place;
    chain_tell(&(struct fact){(uintptr_t)device, FACT_DEVICE_PLACE,
                              .value = {strlen(place), (const uint8_t *)place}});
}

void queries_tell_context(cl_context context)
{
    const struct query query = {API_clGetContextInfo, context};
    struct devices devices;
    list_devices(&query, CL_CONTEXT_DEVICES, &devices);
    tell_devices(&devices);
    for (size_t i = 0; i < devices.count; i++)
        tell_place(devices.id[i]);
    tell(&query, CL_CONTEXT_DEVICES);
}

void queries_tell_all_devices(void)
{
    KEEP_ERRNO;
    cl_platform_id platforms[DEVICES_ASKED];
    cl_uint count = 0;
    chain_driver.clGetPlatformIDs(LENGTH(platforms), platforms, &count);
    for (size_t i = 0; i < SMALLER(count, LENGTH(platforms)); i++) {
        struct devices devices;
        cl_uint found = 0;
        if (chain_driver.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, DEVICES_ASKED, devices.id,
                                        &found) != CL_SUCCESS)
            continue;
        devices.count = SMALLER(found, DEVICES_ASKED);
        tell_devices(&devices);
    }
}

void queries_tell_image(cl_mem image)
{
    static const cl_uint keys[] = {CL_IMAGE_ELEMENT_SIZE, CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT,
                                   CL_IMAGE_DEPTH};
    for (size_t k = 0; k < LENGTH(keys); k++)
        tell(&(struct query){API_clGetImageInfo, image}, keys[k]);
}

void queries_tell_kernel_name(cl_kernel kernel)
{
    tell(&(struct query){API_clGetKernelInfo, kernel}, CL_KERNEL_FUNCTION_NAME);
}

void queries_tell_scalars(cl_kernel kernel)
{
    KEEP_ERRNO;
    const struct query query = {API_clGetKernelInfo, kernel};
    cl_program program = NULL;
    cl_uint count = 0;
    TEXT(name);
    TEXT(source);
    TEXT(type);
    TEXT(types);
    ask(&query, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    ask(&query, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    ask_all(&query, CL_KERNEL_FUNCTION_NAME, &name);
    for (cl_uint i = 0; i < SMALLER(count, SCALARS_LIMIT); i++) {
        if (ask_all(&(struct query){API_clGetKernelArgInfo, kernel, .argument = i},
                    CL_KERNEL_ARG_TYPE_NAME, &type)) {
            scalars_add(&types, (struct source_span){text_get(&type), type.size});
            continue;
        }
        if (!i && program)
            ask_all(&(struct query){API_clGetProgramInfo, program}, CL_PROGRAM_SOURCE, &source);
        scalars_add(&types, declaration_in_source(text_get(&source), text_get(&name), count, i));
    }
    chain_tell(&(struct fact){(uintptr_t)kernel, FACT_SCALARS,
                              .value = {types.size, (const uint8_t *)types.data}});
}

static void tell_arguments(cl_kernel kernel)
{
    uint64_t count = tell(&(struct query){API_clGetKernelInfo, kernel}, CL_KERNEL_NUM_ARGS);
    for (cl_uint i = 0; i < SMALLER(count, ARGS_ASKED); i++) {
        const struct query query = {API_clGetKernelArgInfo, kernel, .argument = i};
        if (!tell(&query, CL_KERNEL_ARG_NAME))
            return;
        tell(&query, CL_KERNEL_ARG_TYPE_NAME);
        tell(&query, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    }
}

static bool has_status(cl_program program, cl_device_id device, cl_build_status wanted)
{
    cl_build_status status = wanted;
    ask(&(struct query){API_clGetProgramBuildInfo, program, device}, CL_PROGRAM_BUILD_STATUS,
        sizeof status, &status, NULL);
    return status == wanted;
}

void queries_tell_kernel_details(cl_kernel kernel)
{
    static const cl_uint keys[] = {CL_KERNEL_WORK_GROUP_SIZE, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                   CL_KERNEL_LOCAL_MEM_SIZE, CL_KERNEL_PRIVATE_MEM_SIZE};
    cl_program program = NULL;
    struct devices devices;
    tell_arguments(kernel);
    ask(&(struct query){API_clGetKernelInfo, kernel}, CL_KERNEL_PROGRAM, sizeof(cl_program),
        &program, NULL);
    list_devices(&(struct query){API_clGetProgramInfo, program}, CL_PROGRAM_DEVICES, &devices);
    for (size_t i = 0; i < devices.count; i++) {
        /* Intel's GPU driver crashes if it is asked about a device that has no such kernel. */
        if (devices.count > 1 && !has_status(program, devices.id[i], CL_BUILD_SUCCESS))
            continue;
        for (size_t k = 0; k < LENGTH(keys); k++)
            tell(&(struct query){API_clGetKernelWorkGroupInfo, kernel, devices.id[i]}, keys[k]);
    }
}

void queries_tell_kernel_names(cl_program program)
{
    tell(&(struct query){API_clGetProgramInfo, program}, CL_PROGRAM_KERNEL_NAMES);
}

void queries_tell_build_logs(cl_program program, bool failed)
{
    struct devices devices;
    list_devices(&(struct query){API_clGetProgramInfo, program}, CL_PROGRAM_DEVICES, &devices);
    for (size_t i = 0; i < devices.count; i++)
        tell_as(&(struct query){API_clGetProgramBuildInfo, program, devices.id[i]},
                CL_PROGRAM_BUILD_LOG, failed ? FACT_FAILED_LOG : CL_PROGRAM_BUILD_LOG);
}
