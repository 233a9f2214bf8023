/* The calls whose answers matter. */
#include <stdio.h>
#include <string.h>

#include "mock.h"

enum { AMD_TOPOLOGY = 0x4037, AMD_TOPOLOGY_IS_PCIE = 1, AMD_TOPOLOGY_BUS = 21 };

struct room {
    size_t size;
    void *value;
    size_t *size_ret;
};

static cl_int give(struct room room, const void *answer, size_t size)
{
    if (room.value && room.size < size)
        return CL_INVALID_VALUE;
    if (room.value)
        memcpy(room.value, answer, size);
    if (room.size_ret)
        *room.size_ret = size;
    return CL_SUCCESS;
}

#define GIVE(type, ...) \
    give((struct room){size, value, size_ret}, &(type){__VA_ARGS__}, sizeof(type))
#define GIVE_TEXT(text) give((struct room){size, value, size_ret}, text, strlen(text) + 1)
#define ANSWER size_t size, void *value, size_t *size_ret

static const char *version(char text[64])
{
    snprintf(text, 64, "OpenCL %s mock", mock_word("version", "3.1"));
    return text;
}

static cl_int platform_info(cl_platform_id platform UNUSED, cl_platform_info param, ANSWER)
{
    char text[64];
    if (param == MOCK_LAST_CALL)
        return GIVE_TEXT(mock_last_call());
    mock_note(API_clGetPlatformInfo);
    const char *answer = param == CL_PLATFORM_VERSION          ? version(text)
                         : param == CL_PLATFORM_EXTENSIONS     ? "cl_khr_icd"
                         : param == CL_PLATFORM_ICD_SUFFIX_KHR ? mock_word("suffix", "MOCK")
                                                               : mock_word("name", "mock");
    return GIVE_TEXT(answer);
}

static cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                         cl_device_id *devices, cl_uint *found)
{
    cl_uint count = 0;
    mock_note(API_clGetDeviceIDs);
    mock_misbehave("devices");
    if (type != CL_DEVICE_TYPE_ALL && type >= CL_DEVICE_TYPE_CUSTOM << 1)
        return CL_INVALID_DEVICE_TYPE;
    for (unsigned i = 0; i < mock_device_count; i++) {
        const union api_table *data = ((const struct mock_object *)platform)->data;
        if (!(mock_devices[i].type & type) && (type != CL_DEVICE_TYPE_DEFAULT || i))
            continue;
        if (mock_devices[i].data != data)
            mock_devices[i].data = data;
        if (devices && count < room)
            devices[count] = (cl_device_id)&mock_devices[i];
        count++;
    }
    if (found && count)
        *found = count;
    return count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_uint pci_bus(unsigned index)
{
    const char *list = mock_word("pci", "");
    for (; index && strchr(list, ','); index--)
        list = strchr(list, ',') + 1;
    return (cl_uint)strtoul(list, NULL, 16);
}

static cl_int device_info(cl_device_id id, cl_device_info param, ANSWER)
{
    const struct mock_object *device = (const struct mock_object *)id;
    char text[300];
    mock_note(API_clGetDeviceInfo);
    switch (param) {
    case CL_DEVICE_TYPE:
        return GIVE(cl_device_type, device->type);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return GIVE(cl_uint, mock_number("units", 1));
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_PIPE_SUPPORT:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
        return mock_word("lacks", NULL) ? GIVE(cl_uint, 0) : CL_INVALID_VALUE;
    case CL_DEVICE_SVM_CAPABILITIES:
        return mock_word("lacks", NULL) ? GIVE(cl_ulong, mock_number("svm", 0)) : CL_INVALID_VALUE;
    case CL_DEVICE_EXECUTION_CAPABILITIES:
        return GIVE(cl_ulong, CL_EXEC_KERNEL);
    case CL_DEVICE_IL_VERSION:
        return mock_word("lacks", NULL) ? GIVE_TEXT("") : CL_INVALID_VALUE;
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return GIVE(size_t, 256);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return give((struct room){size, value, size_ret}, (size_t[]){256, 256, 64},
                    3 * sizeof(size_t));
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return GIVE(cl_ulong, 32 << 10);
    case CL_DEVICE_QUEUE_PROPERTIES:
        return GIVE(cl_command_queue_properties,
                    mock_word("no_profiling", NULL) ? 0 : CL_QUEUE_PROFILING_ENABLE);
    case CL_DEVICE_NAME:
        snprintf(text, sizeof text, "%s-%u", mock_word("name", "mock"), device->index);
        return GIVE_TEXT(text);
    case CL_DEVICE_VERSION:
        return GIVE_TEXT(version(text));
    case CL_DEVICE_PLATFORM:
        return GIVE(cl_platform_id, (cl_platform_id)mock_platforms);
    case CL_DEVICE_VENDOR_ID:
        return GIVE(cl_uint, mock_number("vendor", 1));
    case AMD_TOPOLOGY:
        return give((struct room){size, value, size_ret},
                    (cl_uchar[24]){AMD_TOPOLOGY_IS_PCIE, [AMD_TOPOLOGY_BUS] =
                                                             (cl_uchar)pci_bus(device->index)},
                    24);
    case CL_DEVICE_EXTENSIONS:
        if (mock_word("amd_topology", NULL))
            return GIVE_TEXT("cl_amd_device_attribute_query");
        return GIVE_TEXT(mock_word("pci", NULL) ? "cl_khr_pci_bus_info cl_khr_device_uuid" : "");
    case CL_DEVICE_PCI_BUS_INFO_KHR:
        return GIVE(cl_device_pci_bus_info_khr, 0, pci_bus(device->index), 0, 0);
    case CL_DEVICE_UUID_KHR:
        return give((struct room){size, value, size_ret},
                    (cl_uchar[CL_UUID_SIZE_KHR]){(cl_uchar)pci_bus(device->index)},
                    CL_UUID_SIZE_KHR);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return GIVE(cl_name_version, CL_MAKE_VERSION(0, 9, mock_number("commands", 8)),
                    "cl_khr_command_buffer");
    default:
        return CL_INVALID_VALUE;
    }
}

/* A context's index is that of its first device. */
static cl_context create_context(const cl_context_properties *properties UNUSED,
                                 cl_uint count UNUSED, const cl_device_id *devices,
                                 api_context_notify callback UNUSED, void *user_data UNUSED,
                                 cl_int *errcode)
{
    struct mock_object *context = mock_new_object(devices[0]);
    mock_note(API_clCreateContext);
    api_fail(errcode, CL_SUCCESS);
    context->index = ((const struct mock_object *)devices[0])->index;
    return (cl_context)context;
}

static cl_int context_info(cl_context context, cl_context_info param, ANSWER)
{
    mock_note(API_clGetContextInfo);
    if (param == CL_CONTEXT_DEVICES)
        return GIVE(cl_device_id,
                    (cl_device_id)&mock_devices[((const struct mock_object *)context)->index %
                                                MOCK_DEVICES]);
    return GIVE(cl_uint, 1);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device UNUSED,
                                     cl_command_queue_properties flags, cl_int *errcode)
{
    mock_note(API_clCreateCommandQueue);
    if (flags & CL_QUEUE_PROFILING_ENABLE && mock_word("no_profiling", NULL))
        return api_fail(errcode, CL_INVALID_QUEUE_PROPERTIES);
    struct mock_object *queue = mock_new_object(context);
    api_fail(errcode, CL_SUCCESS);
    queue->flags = flags;
    return (cl_command_queue)queue;
}

static cl_int queue_info(cl_command_queue queue, cl_command_queue_info param, ANSWER)
{
    mock_note(API_clGetCommandQueueInfo);
    return param == CL_QUEUE_PROPERTIES
               ? GIVE(cl_command_queue_properties, ((const struct mock_object *)queue)->flags)
               : CL_SUCCESS;
}

static cl_int set_queue_property(cl_command_queue handle, cl_command_queue_properties flags,
                                 cl_bool enable, cl_command_queue_properties *old)
{
    struct mock_object *queue = (struct mock_object *)handle;
    mock_note(API_clSetCommandQueueProperty);
    if (old)
        *old = queue->flags;
    queue->flags = enable ? queue->flags | flags : queue->flags & ~flags;
    return CL_SUCCESS;
}

static cl_int program_info(cl_program program UNUSED, cl_program_info param, ANSWER)
{
    mock_note(API_clGetProgramInfo);
    return param == CL_PROGRAM_DEVICES ? GIVE(cl_device_id, (cl_device_id)mock_devices)
                                       : GIVE(cl_uint, 1);
}

static cl_int build_program(cl_program program UNUSED, cl_uint count UNUSED,
                            const cl_device_id *devices UNUSED, const char *options UNUSED,
                            api_program_notify callback UNUSED, void *user_data UNUSED)
{
    mock_note(API_clBuildProgram);
    return getenv("MOCK_BUILD_LOG") ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

static cl_int build_info(cl_program program UNUSED, cl_device_id device UNUSED,
                         cl_program_build_info param UNUSED, ANSWER)
{
    const char *log = getenv("MOCK_BUILD_LOG");
    mock_note(API_clGetProgramBuildInfo);
    return GIVE_TEXT(log ? log : "");
}

static cl_int kernel_info(cl_kernel kernel UNUSED, cl_kernel_info param, ANSWER)
{
    mock_note(API_clGetKernelInfo);
    if (param == CL_KERNEL_FUNCTION_NAME)
        return GIVE_TEXT(mock_word("kernel", "scale"));
    if (param == CL_KERNEL_PROGRAM) /* Any object will do. */
        return GIVE(cl_program, (cl_program)mock_platforms);
    return param == CL_KERNEL_NUM_ARGS ? GIVE(cl_uint, 3) : CL_INVALID_VALUE;
}

static cl_int group_info(cl_kernel kernel UNUSED, cl_device_id device UNUSED,
                         cl_kernel_work_group_info param, ANSWER)
{
    mock_note(API_clGetKernelWorkGroupInfo);
    if (param == CL_KERNEL_COMPILE_WORK_GROUP_SIZE)
        return give((struct room){size, value, size_ret}, (size_t[3]){0}, 3 * sizeof(size_t));
    if (param == CL_KERNEL_LOCAL_MEM_SIZE)
        return GIVE(cl_ulong, 0);
    return param == CL_KERNEL_WORK_GROUP_SIZE ? GIVE(size_t, 128) : CL_SUCCESS;
}

/* Every command takes 10 us, by a clock an hour ahead of the host's. */
static cl_int profiling_info(cl_event event UNUSED, cl_profiling_info param, ANSWER)
{
    static _Thread_local cl_ulong base;
    cl_ulong step = param - CL_PROFILING_COMMAND_QUEUED;
    mock_note(API_clGetEventProfilingInfo);
    if (param == CL_PROFILING_COMMAND_END)
        base = mock_word("fake_times", NULL) ? 0 : now_ns() + 3600 * SECOND;
    return GIVE(cl_ulong, base ? base + step * 10000 : step);
}

static void *lookup_for_platform(cl_platform_id platform UNUSED, const char *name)
{
    return mock_lookup(name);
}

void mock_fill_answers(union api_table *table)
{
    table->clGetPlatformInfo = platform_info;
    table->clGetDeviceIDs = device_ids;
    table->clGetDeviceInfo = device_info;
    table->clCreateContext = create_context;
    table->clGetContextInfo = context_info;
    table->clCreateCommandQueue = create_queue;
    table->clGetCommandQueueInfo = queue_info;
    table->clSetCommandQueueProperty = set_queue_property;
    table->clGetProgramInfo = program_info;
    table->clBuildProgram = build_program;
    table->clGetProgramBuildInfo = build_info;
    table->clGetKernelInfo = kernel_info;
    table->clGetKernelWorkGroupInfo = group_info;
    table->clGetEventProfilingInfo = profiling_info;
    table->clGetExtensionFunctionAddress = mock_lookup;
    table->clGetExtensionFunctionAddressForPlatform = lookup_for_platform;
}
