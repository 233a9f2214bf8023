#include "layers/capture/proxies.h"

#include "layers/capture/books.h"

struct proxy {
    struct attachment attachment;
    atomic_int references; /* the program's; 0 if the event is no proxy */
    cl_event real;
};

static const union layer_table *next;

static struct proxy *find(cl_event event)
{
    struct proxy *proxy = BOOKS_FIND(proxy, TYPE_EVENT, event);
    return proxy && proxy->references > 0 ? proxy : NULL;
}

void proxies_add(cl_event event, cl_event real)
{
    struct proxy *proxy = BOOKS_ATTACH(proxy, TYPE_EVENT, event);
    if (!proxy) {
        next->clReleaseEvent(real);
        return;
    }
    proxy->real = real;
    proxy->references = 1;
}

static cl_int retain(cl_event event)
{
    struct proxy *proxy = find(event);
    if (proxy)
        proxy->references++;
    return next->clRetainEvent(event);
}

static cl_int release(cl_event event)
{
    struct proxy *proxy = find(event);
    if (proxy && --proxy->references == 0)
        next->clReleaseEvent(proxy->real);
    return next->clReleaseEvent(event);
}

static cl_event real_of(cl_event event)
{
    const struct proxy *proxy = find(event);
    return proxy ? proxy->real : event;
}

static cl_int get_info(cl_event event, cl_event_info param, size_t size, void *value,
                       size_t *size_ret)
{
    return next->clGetEventInfo(param == CL_EVENT_COMMAND_TYPE ? real_of(event) : event, param,
                                size, value, size_ret);
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info param, size_t size, void *value,
                                 size_t *size_ret)
{
    return next->clGetEventProfilingInfo(real_of(event), param, size, value, size_ret);
}

void proxies_start(union layer_table *table, const union layer_table *below)
{
    next = below;
    table->clRetainEvent = retain;
    table->clReleaseEvent = release;
    table->clGetEventInfo = get_info;
    table->clGetEventProfilingInfo = get_profiling_info;
}
