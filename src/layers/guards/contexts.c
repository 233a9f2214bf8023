#include "layers/guards/contexts.h"

#include <limits.h>

#include "config/environment.h"
#include "layers/generic.h"

#define NO_GUARDS_HERE "the memory of this kind of device"

static const union layer_table *next;
static bool is_as_on_gpu;

struct guarded_context *contexts_find(cl_context context)
{
    return (struct guarded_context *)host.find(guarded_owner, TYPE_CONTEXT, context);
}

const char *contexts_refusal(const struct guarded_context *context, size_t size)
{
    if (!context || context->refusal)
        return context ? context->refusal : NO_GUARDS_HERE;
    if (size > context->largest_allocation ||
        context->largest_allocation - size < (size_t)SIDES * GUARD)
        return "memory too large to guard";
    if (!guarded_has_room(size, context->memory))
        return "memory beyond 16,384 objects or a quarter of the device's";
    return NULL;
}

static bool is_host(cl_device_id device, cl_device_type type)
{
    cl_device_exec_capabilities can_run = 0;
    HOST_ASK(can_run, clGetDeviceInfo, device, CL_DEVICE_EXECUTION_CAPABILITIES);
    return type & CL_DEVICE_TYPE_CPU && can_run & CL_EXEC_NATIVE_KERNEL && !is_as_on_gpu;
}

/* Returns its refusal. Drivers copy overlapping sub-buffers between devices each in its own way,
 * and a simulator, which claims to be of all types, has better guards than ours. */
static const char *measure(struct guarded_context *context, cl_context handle)
{
    cl_uint devices = 0;
    cl_device_id device = NULL;
    cl_device_type type = 0;
    cl_uint alignment = 0;
    if (!HOST_ASK(devices, clGetContextInfo, handle, CL_CONTEXT_NUM_DEVICES) || devices != 1 ||
        !HOST_ASK(device, clGetContextInfo, handle, CL_CONTEXT_DEVICES))
        return "the memory of contexts with several devices";
    HOST_ASK(type, clGetDeviceInfo, device, CL_DEVICE_TYPE);
    HOST_ASK(alignment, clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN);
    HOST_ASK(context->largest_allocation, clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    HOST_ASK(context->memory, clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_SIZE);
    context->largest_allocation = SMALLER(context->largest_allocation, SIZE_MAX / 2);
    context->is_host = is_host(device, type);
    bool simulates = type & CL_DEVICE_TYPE_CPU && type & CL_DEVICE_TYPE_GPU;
    return simulates || !context->memory || alignment > GUARD * CHAR_BIT ? NO_GUARDS_HERE : NULL;
}

static uint64_t create(enum api_id id, const uint64_t *word)
{
    uint64_t result = generic_call(next, id, word);
    KEEP_ERRNO;
    struct guarded_context *context = (struct guarded_context *)host.attach(
        guarded_owner, TYPE_CONTEXT, generic_pointer(result), sizeof *context);
    if (context) {
        *context = (struct guarded_context){context->attachment};
        context->refusal = measure(context, generic_pointer(result));
    }
    return result;
}

#define WRAPPED_ROLES API_FLAG(ROLE_CREATE)
#define WRAPPED(id, word, from) create(id, word)
#include "layers/wrappers.def"

static cl_int get_info(cl_context handle, cl_context_info param, size_t size, void *value,
                       size_t *size_ret)
{
    cl_int status = next->clGetContextInfo(handle, param, size, value, size_ret);
    const struct guarded_context *context = contexts_find(handle);
    if (status == CL_SUCCESS && value && context && param == CL_CONTEXT_REFERENCE_COUNT) {
        cl_uint *count = value;
        *count -= SMALLER(context->surplus, *count - 1);
    }
    return status;
}

void contexts_start(union layer_table *table, const union layer_table *below)
{
    next = below;
    is_as_on_gpu = strcmp(env_get(ENV_GUARDS), ENV_GUARDS_AS_ON_GPU) == 0;
    table->slot[API_clCreateContext] = wrapper_for(API_clCreateContext);
    table->slot[API_clCreateContextFromType] = wrapper_for(API_clCreateContextFromType);
    table->clGetContextInfo = get_info;
}
