#include "layers/queues.h"

#include <pthread.h>

#include "base/keep.h"

/* Asking about events while the queue is running costs NVIDIA's driver 4 us each, so between the
 * program's own waits it is done rarely. Past HELD_LIMIT, further commands are not timed. */
enum { COLLECT_EVERY = 8192, HELD_LIMIT = 1 << 20, OUT_OF_ORDER_LOOKS = 64 };

struct held_list {
    struct held_event *first, *last;
};

struct queue {
    cl_command_queue id;
    struct queue_traits traits;
    struct held_list held;
    size_t count;
    bool busy; /* it is in the list of those with events */
    struct queue *next_busy;
};

/* Never held across a call to the driver that may run the program's callbacks. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map by_handle, shared;
static VECTOR(struct queue *) queues;
static struct queue *busy;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

/* The events are the parent's, and drivers do not work across fork. */
static void in_child(void)
{
    FOR_EACH (each, &queues)
        if (*each)
            (*each)->traits.timed = false;
    busy = NULL;
    drop_lock();
}

void queues_start(void)
{
    pthread_atfork(take_lock, drop_lock, in_child);
}

static struct queue *find(cl_command_queue id)
{
    uint32_t at = map_get(&by_handle, (uintptr_t)id);
    return at == MAP_NONE ? NULL : queues.item[at];
}

void queues_add(cl_command_queue id, const struct queue_traits *traits)
{
    take_lock();
    struct queue *queue = find(id);
    struct queue **place = queue ? NULL : VECTOR_ADD(&queues);
    if (place && map_put(&by_handle, (uintptr_t)id, (uint32_t)(queues.count - 1)))
        queue = *place = keep_alloc(sizeof *queue);
    if (queue) {
        queue->id = id;
        queue->traits = *traits;
    }
    drop_lock();
}

const struct queue_traits *queues_forced(cl_command_queue id)
{
    take_lock();
    const struct queue *queue = find(id);
    const struct queue_traits *traits = queue && queue->traits.forced ? &queue->traits : NULL;
    drop_lock();
    return traits;
}

bool queues_has_room(cl_command_queue id)
{
    take_lock();
    const struct queue *queue = find(id);
    bool room = queue && queue->traits.timed && queue->count < HELD_LIMIT;
    drop_lock();
    return room;
}

static struct held_list joined(struct held_list front, struct held_list back)
{
    if (!front.first || !back.first)
        return front.first ? front : back;
    front.last->next = back.first;
    return (struct held_list){front.first, back.last};
}

static void mark_busy(struct queue *queue)
{
    if (queue->busy || !queue->held.first)
        return;
    queue->busy = true;
    queue->next_busy = busy;
    busy = queue;
}

bool queues_hold(cl_command_queue id, const struct held_event *event)
{
    struct held_event *held = malloc(sizeof *held);
    if (!held) {
        trace_next->clReleaseEvent(event->event);
        return false;
    }
    *held = *event;
    take_lock();
    struct queue *queue = find(id);
    queue->held = joined(queue->held, (struct held_list){held, held});
    queue->count++;
    mark_busy(queue);
    if (held->shared)
        map_put(&shared, (uintptr_t)held->event, 1);
    bool due = queue->count % COLLECT_EVERY == 0;
    drop_lock();
    return due;
}

bool queues_shares(cl_event event)
{
    take_lock();
    bool found = map_get(&shared, (uintptr_t)event) != MAP_NONE;
    drop_lock();
    return found;
}

static bool read_time(cl_event event, cl_profiling_info which, uint64_t *time)
{
    return trace_next->clGetEventProfilingInfo(event, which, sizeof *time, time, NULL) ==
           CL_SUCCESS;
}

/* Reading the status makes some drivers flush or enqueue a marker, so the end time is the test.
 * A failed command never has one; for that the status is read, when it should long be final. */
static bool settle(struct tracer *tracer, const struct held_event *held, bool overdue)
{
    struct device_time time;
    cl_int status = CL_QUEUED;
    if (read_time(held->event, CL_PROFILING_COMMAND_END, &time.end)) {
        const struct fact fact = {
            held->number, FACT_DEVICE_TIME, 0, {sizeof time, (const uint8_t *)&time}};
        if (read_time(held->event, CL_PROFILING_COMMAND_START, &time.start) &&
            read_time(held->event, CL_PROFILING_COMMAND_QUEUED, &time.queued))
            stream_fact(&tracer->stream, &fact, ticks_now());
    } else if (!overdue ||
               trace_next->clGetEventInfo(held->event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                          sizeof status, &status, NULL) != CL_SUCCESS ||
               status > CL_COMPLETE) {
        return false;
    }
    if (held->shared) {
        take_lock();
        map_remove(&shared, (uintptr_t)held->event);
        drop_lock();
    }
    trace_next->clReleaseEvent(held->event);
    return true;
}

/* Called with the lock, which it drops while it talks to the driver. */
static void collect(struct tracer *tracer, struct queue *queue, bool finished)
{
    struct held_list rest = queue->held;
    struct held_list unfinished = {0};
    size_t looks = queue->traits.out_of_order ? OUT_OF_ORDER_LOOKS : 1;
    bool overdue = finished || queue->count > HELD_LIMIT / 16;
    size_t settled = 0;
    queue->held = unfinished;
    queue->busy = false;
    drop_lock();
    while (rest.first && looks) {
        struct held_event *held = rest.first;
        rest.first = held->next;
        held->next = NULL;
        if (settle(tracer, held, overdue)) {
            free(held);
            settled++;
        } else {
            unfinished = joined(unfinished, (struct held_list){held, held});
            looks--;
        }
    }
    take_lock();
    queue->held = joined(joined(unfinished, rest), queue->held);
    queue->count -= settled;
    mark_busy(queue);
}

static void on_completion(cl_event event UNUSED, cl_int status UNUSED, void *queue)
{
    struct tracer *tracer = tracer_own ? tracer_own : tracer_adopt();
    if (tracer)
        queues_collect(tracer, NULL, ((const struct queue *)queue)->traits.out_of_order);
}

/* Called with the lock, like collect. */
static void collect_later(struct queue *queue)
{
    struct held_event *held = queue->traits.out_of_order ? queue->held.first : queue->held.last;
    if (!queue->held.first || held->watched)
        return;
    cl_event event = held->event;
    held->watched = true;
    trace_next->clRetainEvent(event);
    drop_lock();
    trace_next->clSetEventCallback(event, CL_COMPLETE, on_completion, queue);
    trace_next->clReleaseEvent(event);
    take_lock();
}

void queues_collect(struct tracer *tracer, cl_command_queue finished, bool letting_go)
{
    take_lock();
    struct queue *list = busy;
    busy = NULL;
    while (list) {
        struct queue *queue = list;
        list = queue->next_busy;
        collect(tracer, queue, queue->id == finished);
        if (letting_go)
            collect_later(queue);
    }
    drop_lock();
}
