#include "layers/capture/queues.h"

#include <limits.h>

#include "layers/capture/books.h"
#include "layers/generic.h"

static const union layer_table *next;

struct queue *queues_find(const void *handle)
{
    struct queue *queue = BOOKS_FIND(queue, TYPE_QUEUE, handle);
    return queue && queue->references > 0 ? queue : NULL;
}

static const char *device_text(cl_device_id device, cl_device_info param)
{
    TEXT(text);
    return HOST_ASK_ALL(&text, clGetDeviceInfo, device, param) ? books_intern(text_trim(text.data))
                                                               : "";
}

static struct captured_device describe(cl_device_id device)
{
    TEXT(name);
    cl_platform_id platform = NULL;
    cl_uint address_bits = 0;
    cl_uint alignment_bits = 0;
    size_t work_group_limit = 0;
    struct captured_device is = {device_text(device, CL_DEVICE_NAME),
                                 device_text(device, CL_DEVICE_VENDOR),
                                 device_text(device, CL_DRIVER_VERSION), ""};
    if (HOST_ASK(platform, clGetDeviceInfo, device, CL_DEVICE_PLATFORM) &&
        HOST_ASK_ALL(&name, clGetPlatformInfo, platform, CL_PLATFORM_NAME))
        is.platform = books_intern(text_trim(name.data));
    HOST_ASK(is.type, clGetDeviceInfo, device, CL_DEVICE_TYPE);
    HOST_ASK(is.local_memory, clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE);
    HOST_ASK(address_bits, clGetDeviceInfo, device, CL_DEVICE_ADDRESS_BITS);
    HOST_ASK(alignment_bits, clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN);
    HOST_ASK(work_group_limit, clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    is.address_bits = address_bits;
    is.alignment = alignment_bits / CHAR_BIT;
    is.work_group_limit = work_group_limit;
    return is;
}

/* Every call that creates one takes a context and a device. */
static uint64_t create(enum api_id id, const uint64_t *word)
{
    uint64_t result = generic_call(next, id, word);
    KEEP_ERRNO;
    struct queue *queue = BOOKS_ATTACH(queue, TYPE_QUEUE, generic_pointer(result));
    if (queue) {
        queue->handle = generic_pointer(result);
        queue->context = generic_pointer(word[0]);
        queue->device = generic_pointer(word[1]);
        queue->described = describe(queue->device);
        queue->references = 1;
    }
    return result;
}

#define WRAPPED_ROLES API_FLAG(ROLE_NEW_QUEUE)
#define WRAPPED(id, word, from) create(id, word)
#include "layers/wrappers.def"

static cl_int retain(cl_command_queue handle)
{
    struct queue *queue = BOOKS_FIND(queue, TYPE_QUEUE, handle);
    if (queue)
        queue->references++;
    return next->clRetainCommandQueue(handle);
}

static cl_int release(cl_command_queue handle)
{
    struct queue *queue = queues_find(handle);
    if (queue && --queue->references == 0)
        digester_release(&queue->digester);
    return next->clReleaseCommandQueue(handle);
}

void queues_start(union layer_table *table, const union layer_table *below)
{
    next = below;
    for (enum api_id id = 0; id < API_CALLS; id++)
        if (api_has_role(&api_calls[id], WRAPPED_ROLES))
            table->slot[id] = wrapper_for(id);
    table->clRetainCommandQueue = retain;
    table->clReleaseCommandQueue = release;
}
