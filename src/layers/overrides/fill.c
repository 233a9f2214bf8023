/* OCL_FILL: new memory holds zeros, or bytes of 0xff, which are a NaN of any width and -1. */
#include "api/constants.h"
#include "layers/module/patience.h"

enum { WIDEST_PATTERN = 16 };

static const union layer_table *next;
static uint8_t filling[WIDEST_PATTERN];

/* Wide patterns are faster, but must divide the size. */
static size_t pattern_size(size_t size)
{
    return SMALLER(size & -size, WIDEST_PATTERN);
}

static cl_int fill_image(cl_command_queue queue, cl_mem image, cl_mem_object_type type,
                         cl_event *event)
{
    size_t extent[3] = {1, 1, 1};
    size_t layers = 0;
    HOST_ASK(extent[0], clGetImageInfo, image, CL_IMAGE_WIDTH);
    HOST_ASK(extent[1], clGetImageInfo, image, CL_IMAGE_HEIGHT);
    HOST_ASK(extent[2], clGetImageInfo, image, CL_IMAGE_DEPTH);
    HOST_ASK(layers, clGetImageInfo, image, CL_IMAGE_ARRAY_SIZE);
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        extent[type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2] = layers;
    const size_t region[3] = {extent[0], LARGER(extent[1], 1), LARGER(extent[2], 1)};
    return host.driver->clEnqueueFillImage(queue, image, filling, (size_t[3]){0}, region, 0, NULL,
                                           event);
}

static cl_int fill_object(cl_command_queue queue, cl_mem memory, cl_event *event)
{
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    size_t size = 0;
    HOST_ASK(type, clGetMemObjectInfo, memory, CL_MEM_TYPE);
    HOST_ASK(size, clGetMemObjectInfo, memory, CL_MEM_SIZE);
    if (type != CL_MEM_OBJECT_BUFFER)
        return fill_image(queue, memory, type, event);
    return host.driver->clEnqueueFillBuffer(queue, memory, filling, pattern_size(size), 0, size, 0,
                                            NULL, event);
}

static cl_int enqueue_fill(enum api_id id, const uint64_t *word, void *made, cl_device_id device,
                           cl_command_queue queue, cl_event *event)
{
    size_t size = (size_t)command_word(id, word, PARAM(size));
    if (api_calls[id].role != ROLE_ALLOC)
        return fill_object(queue, made, event);
    __typeof__(host.driver->clEnqueueSVMMemFill) fill =
        id == API_clSVMAlloc ? host.driver->clEnqueueSVMMemFill
                             : HOST_EXTENSION(device, clEnqueueMemFillINTEL);
    return fill ? fill(queue, made, filling, pattern_size(size), size, 0, NULL, event)
                : CL_INVALID_OPERATION;
}

/* On a queue of its own, which keeps nothing alive afterwards. */
static cl_int fill(enum api_id id, const uint64_t *word, void *made)
{
    cl_context context = generic_pointer(word[0]);
    cl_device_id device = generic_pointer(command_word(id, word, PARAM(device)));
    TEXT(devices);
    if (!device && HOST_ASK_ALL(&devices, clGetContextInfo, context, CL_CONTEXT_DEVICES))
        memcpy(&device, devices.data, SMALLER(devices.size, sizeof(cl_device_id)));
    cl_int status;
    cl_event event = NULL;
    cl_command_queue queue = host.driver->clCreateCommandQueue(context, device, 0, &status);
    if (!queue)
        return status;
    status = enqueue_fill(id, word, made, device, queue, &event);
    if (status == CL_SUCCESS) {
        status = patience_in_callback() ? SMALLER(patience_await(event), CL_SUCCESS)
                                        : host.driver->clWaitForEvents(1, &event);
        host.driver->clReleaseEvent(event);
    }
    host.driver->clReleaseCommandQueue(queue);
    return status;
}

/* Other memory comes with its contents: from the host, a parent, or an external handle. */
static bool is_blank(enum api_id id, const uint64_t *word, void *made)
{
    const cl_mem_properties *properties =
        generic_pointer(command_word(id, word, PARAM(properties)));
    cl_mem parent = NULL;
    if (api_calls[id].role == ROLE_ALLOC)
        return true;
    HOST_ASK(parent, clGetMemObjectInfo, made, CL_MEM_ASSOCIATED_MEMOBJECT);
    return !parent && !command_word(id, word, PARAM(host_ptr)) && !(properties && *properties);
}

static uint64_t create(enum api_id id, const uint64_t *word)
{
    static atomic_bool has_warned;
    uint64_t result = generic_call(next, id, word);
    KEEP_ERRNO;
    if (!result || !is_blank(id, word, generic_pointer(result)))
        return result;
    cl_int status = fill(id, word, generic_pointer(result));
    const struct api_constant *error = api_constant(TYPE_ERROR, status);
    const char *why = error ? api_constant_name(error) : "an error";
    if (status == CL_SUCCESS)
        host_mark("OCL_FILL: filled with %s", *filling ? "nan" : "zero");
    else
        host_mark("OCL_FILL: not filled, as the driver gave %s", why);
    if (status != CL_SUCCESS && !atomic_exchange(&has_warned, true))
        host.warn("OCL_FILL: memory from %s is not filled, as the driver gave %s",
                  api_calls[id].name, why);
    return result;
}

#define WRAPPED_ROLES (API_FLAG(ROLE_CREATE) | API_FLAG(ROLE_ALLOC))
#define WRAPPED(id, word, from) create(id, word)
#include "layers/wrappers.def"

static bool start(union layer_table *table, const union layer_table *below)
{
    next = below;
    memset(filling, settings[SETTING_FILL].number == FILL_NAN ? 0xff : 0, sizeof filling);
    for (enum api_id id = 0; id < API_CALLS; id++) {
        const struct api_call *is = &api_calls[id];
        if (is->role == ROLE_ALLOC ||
            (is->result_type == TYPE_MEM && api_param_index(is, PARAM(host_ptr)) >= 0))
            table->slot[id] = wrapper_for(id);
    }
    return settings[SETTING_FILL].number != FILL_NONE;
}

const struct layer fill_layer = {.start = start};
