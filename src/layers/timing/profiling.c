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
    bool refuses_times;   /* as its driver would without profiling */
    bool list_changed;    /* the driver got another list of properties than `asked` */
    struct property_list asked;
    struct held_queue events;
};

struct device {
    struct attachment attachment;
    atomic_bool was_tried, refuses_times;
};

static const struct layer *owner;
static const union layer_table *next;

static struct queue *find(cl_command_queue handle)
{
    return (struct queue *)registry_find(owner, TYPE_QUEUE, handle);
}

/* Some drivers give times even for a queue without profiling, and programs come to rely on it. */
static bool refuses_times(cl_context context, cl_device_id handle)
{
    KEEP_ERRNO;
    struct device *device =
        (struct device *)registry_attach(owner, TYPE_DEVICE, handle, sizeof *device);
    if (!device || device->was_tried)
        return !device || device->refuses_times;
    cl_command_queue plain = chain_driver.clCreateCommandQueue(context, handle, 0, NULL);
    cl_event event = NULL;
    cl_ulong time;
    device->refuses_times =
        !plain || chain_driver.clEnqueueMarker(plain, &event) != CL_SUCCESS ||
        chain_driver.clFinish(plain) != CL_SUCCESS ||
        chain_driver.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time,
                                             NULL) != CL_SUCCESS;
    device->was_tried = true;
    if (event)
        chain_driver.clReleaseEvent(event);
    if (plain)
        chain_driver.clReleaseCommandQueue(plain);
    return device->refuses_times;
}

struct held_queue *profiling_events(cl_command_queue handle)
{
    struct queue *queue = find(handle);
    return queue && queue->profiles ? &queue->events : NULL;
}

/* What the program asked for. */
struct wish {
    cl_context context;
    cl_device_id device;
    cl_command_queue_properties flags;
};

/* `asked` is the program's list if the driver got another. */
static cl_command_queue remember(cl_command_queue handle, struct wish wish, bool forced,
                                 const struct property_list *asked)
{
    KEEP_ERRNO;
    struct queue *queue = (struct queue *)registry_attach(owner, TYPE_QUEUE, handle, sizeof *queue);
    if (!queue)
        return handle;
    queue->profiles = forced || wish.flags & PROFILING;
    queue->refuses_times = !forced || refuses_times(wish.context, wish.device);
    queue->hidden = forced;
    queue->events.out_of_order = wish.flags & OUT_OF_ORDER;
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
    const struct wish wish = {context, device, flags};
    if (queue)
        return remember(queue, wish, true, NULL);
    return remember(next->clCreateCommandQueue(context, device, flags, errcode), wish, false, NULL);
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
    const struct wish wish = {context, device, flags};
    if (queue)
        return remember(queue, wish, true, &asked);
    return remember(create(context, device, properties, errcode), wish, false, NULL);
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

static cl_command_queue_properties real_flags(cl_command_queue handle)
{
    KEEP_ERRNO;
    cl_command_queue_properties flags = 0;
    chain_driver.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
    return flags;
}

/* Returns whether the queue then profiles. Oclgrind answers such a call with success, and no more.
 */
static bool switch_profiling(cl_command_queue handle, cl_bool on)
{
    KEEP_ERRNO;
    chain_driver.clSetCommandQueueProperty(handle, PROFILING, on, NULL);
    return real_flags(handle) & PROFILING;
}

/* The program's call finds the queue as the program believes it to be, if the driver lets it. */
static cl_int set_property(cl_command_queue handle, cl_command_queue_properties flags,
                           cl_bool enable, cl_command_queue_properties *old)
{
    const cl_command_queue_properties unwritten = ~(cl_command_queue_properties)0;
    cl_command_queue_properties given = unwritten;
    struct queue *queue = find(handle);
    if (!queue)
        return next->clSetCommandQueueProperty(handle, flags, enable, old);
    bool stays_forced = queue->hidden && switch_profiling(handle, CL_FALSE);
    cl_int status = next->clSetCommandQueueProperty(handle, flags, enable, old ? &given : NULL);
    if (old && given != unwritten)
        *old = stays_forced ? given & ~PROFILING : given;
    cl_command_queue_properties now = real_flags(handle);
    queue->hidden = stays_forced || (can_force(now) && switch_profiling(handle, CL_TRUE));
    queue->profiles = queue->hidden || now & PROFILING;
    queue->events.out_of_order = now & OUT_OF_ORDER;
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
    const struct queue *known = find(queue);
    if (known && known->hidden && known->refuses_times)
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
