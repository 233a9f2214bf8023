#include "layers/timing/profiling.h"

#include "layers/chain.h"
#include "layers/observe.h"

#define PROFILING ((cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE)
#define OUT_OF_ORDER ((cl_command_queue_properties)CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)

enum { LIST_ROOM = 32 };

struct property_list {
    cl_queue_properties item[LIST_ROOM];
    size_t count; /* with the final zero; 0 for a NULL list */
};

struct queue {
    struct attachment attachment;
    atomic_bool profiles; /* in the driver */
    atomic_bool hidden;   /* although the program believes that it does not */
    bool list_changed;    /* the driver got another list of properties than `asked` */
    struct property_list asked;
    struct held_queue events;
};

static const struct layer *owner;
static const union layer_table *next;

static struct queue *find(cl_command_queue handle)
{
    return (struct queue *)registry_find(owner, TYPE_QUEUE, handle);
}

static bool is_hidden(cl_command_queue handle)
{
    const struct queue *queue = find(handle);
    return queue && queue->hidden;
}

struct held_queue *profiling_events(cl_command_queue handle)
{
    struct queue *queue = find(handle);
    return queue && queue->profiles ? &queue->events : NULL;
}

/* `flags` are the program's, and `asked` its list if the driver got another. */
static cl_command_queue remember(cl_command_queue handle, cl_command_queue_properties flags,
                                 bool forced, const struct property_list *asked)
{
    KEEP_ERRNO;
    struct queue *queue = (struct queue *)registry_attach(owner, TYPE_QUEUE, handle, sizeof *queue);
    if (!queue)
        return handle;
    queue->profiles = forced || flags & PROFILING;
    queue->hidden = forced;
    queue->events.out_of_order = flags & OUT_OF_ORDER;
    queue->list_changed = asked;
    if (asked)
        queue->asked = *asked;
    return handle;
}

static bool can_force(cl_command_queue_properties flags)
{
    return !(flags & (PROFILING | CL_QUEUE_ON_DEVICE));
}

/* Some devices refuse profiling. And any error must be the one for the program's own arguments. */
static cl_command_queue create_with_flags(cl_context context, cl_device_id device,
                                          cl_command_queue_properties flags, cl_int *errcode)
{
    cl_command_queue queue =
        can_force(flags) ? next->clCreateCommandQueue(context, device, flags | PROFILING, errcode)
                         : NULL;
    if (queue)
        return remember(queue, flags, true, NULL);
    return remember(next->clCreateCommandQueue(context, device, flags, errcode), flags, false,
                    NULL);
}

/* False if the list cannot be read, or leaves no room for one more property. */
static bool copy_list(const cl_queue_properties *properties, struct property_list *list)
{
    static const struct api_param param = {.type = TYPE_PROPERTIES, .width = sizeof *properties};
    const struct value value =
        observe_list(&(struct pages){0}, (const uint8_t *)properties, &param);
    size_t pairs = value_size(&value) / sizeof *properties / 2;
    *list = (struct property_list){0};
    if (!value.data || 2 * (pairs + 1) >= LIST_ROOM)
        return !properties;
    memcpy(list->item, value.data, 2 * pairs * sizeof *properties);
    list->count = 2 * pairs + 1;
    return true;
}

static struct property_list with_profiling(struct property_list list)
{
    size_t at = 0;
    while (list.item[at] && list.item[at] != CL_QUEUE_PROPERTIES)
        at += 2;
    list.item[at] = CL_QUEUE_PROPERTIES;
    list.item[at + 1] |= PROFILING;
    return list;
}

static cl_command_queue create_by(__typeof__(next->clCreateCommandQueueWithProperties) create,
                                  cl_context context, cl_device_id device,
                                  const cl_queue_properties *properties, cl_int *errcode)
{
    struct property_list asked;
    bool copied = copy_list(properties, &asked);
    cl_command_queue_properties flags = api_queue_flags((const uint8_t *)asked.item, asked.count);
    const struct property_list forced = with_profiling(asked);
    cl_command_queue queue =
        copied && can_force(flags) ? create(context, device, forced.item, errcode) : NULL;
    if (queue)
        return remember(queue, flags, true, &asked);
    return remember(create(context, device, properties, errcode), flags, false, NULL);
}

static cl_command_queue create_with_list(cl_context context, cl_device_id device,
                                         const cl_queue_properties *properties, cl_int *errcode)
{
    return create_by(next->clCreateCommandQueueWithProperties, context, device, properties,
                     errcode);
}

static cl_command_queue create_with_list_khr(cl_context context, cl_device_id device,
                                             const cl_queue_properties *properties, cl_int *errcode)
{
    return create_by(next->clCreateCommandQueueWithPropertiesKHR, context, device, properties,
                     errcode);
}

static cl_int set_property(cl_command_queue handle, cl_command_queue_properties flags,
                           cl_bool enable, cl_command_queue_properties *old)
{
    /* Oclgrind succeeds without giving the old flags. */
    const cl_command_queue_properties unwritten = ~(cl_command_queue_properties)0;
    cl_command_queue_properties given = unwritten;
    cl_int status = next->clSetCommandQueueProperty(handle, flags, enable, old ? &given : NULL);
    if (old && given != unwritten)
        *old = is_hidden(handle) ? given & ~PROFILING : given;
    struct queue *queue = status == CL_SUCCESS ? find(handle) : NULL;
    if (!queue)
        return status;
    KEEP_ERRNO;
    if (flags & OUT_OF_ORDER)
        queue->events.out_of_order = enable;
    if (flags & PROFILING) {
        queue->hidden = !enable && chain_driver.clSetCommandQueueProperty(
                                       handle, PROFILING, CL_TRUE, NULL) == CL_SUCCESS;
        queue->profiles = enable || queue->hidden;
    }
    return status;
}

static cl_int answer_with(const struct property_list *list, size_t size, void *value,
                          size_t *size_ret)
{
    size_t needed = list->count * sizeof *list->item;
    if (value && size < needed)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, list->item, needed);
    if (size_ret)
        *size_ret = needed;
    return CL_SUCCESS;
}

static cl_int get_queue_info(cl_command_queue handle, cl_command_queue_info param, size_t size,
                             void *value, size_t *size_ret)
{
    const struct queue *queue = find(handle);
    if (queue && queue->list_changed && param == CL_QUEUE_PROPERTIES_ARRAY) {
        /* The driver says whether it knows the query at all. */
        cl_int status = next->clGetCommandQueueInfo(handle, param, 0, NULL, &(size_t){0});
        return status == CL_SUCCESS ? answer_with(&queue->asked, size, value, size_ret) : status;
    }
    cl_int status = next->clGetCommandQueueInfo(handle, param, size, value, size_ret);
    if (queue && queue->hidden && param == CL_QUEUE_PROPERTIES && value && status == CL_SUCCESS) {
        cl_command_queue_properties *flags = value;
        *flags &= ~PROFILING;
    }
    return status;
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info param, size_t size, void *value,
                                 size_t *size_ret)
{
    cl_command_queue queue = NULL;
    chain_driver.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue,
                                NULL);
    if (is_hidden(queue))
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return next->clGetEventProfilingInfo(event, param, size, value, size_ret);
}

void profiling_start(const struct layer *layer, union layer_table *table,
                     const union layer_table *below)
{
    owner = layer;
    next = below;
    table->clCreateCommandQueue = create_with_flags;
    table->clCreateCommandQueueWithProperties = create_with_list;
    table->clCreateCommandQueueWithPropertiesKHR = create_with_list_khr;
    table->clSetCommandQueueProperty = set_property;
    table->clGetCommandQueueInfo = get_queue_info;
    table->clGetEventProfilingInfo = get_profiling_info;
}
