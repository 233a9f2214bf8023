#include "layers/timing/held.h"

#include <pthread.h>

#include "layers/chain.h"

/* Asking about events while the queue is running costs NVIDIA's driver 4 us each, so between the
 * program's own waits it is done rarely. Past HELD_LIMIT, further commands are not timed. */
enum {
    COLLECT_EVERY = 8192,
    OVERDUE_COUNT = 1 << 16,
    HELD_LIMIT = 1 << 20,
    OUT_OF_ORDER_LOOKS = 64
};

/* A collector and the callback may meet. Whoever takes the event out of HELD_WAITING deals with it.
 */
enum held_state { HELD_WAITING, HELD_IN_HAND, HELD_ENDED };

struct shared_event {
    struct attachment attachment;
    atomic_bool is_held;
};

struct held {
    struct held *next;
    cl_event event;
    uint64_t number;
    struct shared_event *shared; /* NULL unless the program has the event too */
    _Atomic enum held_state state;
    atomic_int users; /* a list, and maybe a callback */
};

static const struct layer *owner;
static struct held_queue *_Atomic queues; /* all that have ever had an event */
static _Atomic uint64_t commands;         /* the last number given */
static _Atomic uint64_t let_go_at;        /* the last number when the program last let go */
static atomic_bool saw_failure, is_child;

/* For the lists. It is never held across a call to the driver, and a signal handler that interrupts
 * its holder leaves the lists alone. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static THREAD_LOCAL volatile bool has_lock;

static void take_lock(void)
{
    has_lock = true;
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
    has_lock = false;
}

/* The events are the parent's, and drivers do not work across fork. */
static void in_child(void)
{
    is_child = true;
}

void held_start(const struct layer *layer)
{
    owner = layer;
    pthread_atfork(NULL, NULL, in_child);
}

static void put(struct held_list *list, struct held *held, bool in_front)
{
    take_lock();
    held->next = in_front ? list->first : NULL;
    if (list->first && !in_front)
        list->last->next = held;
    else
        list->first = held;
    if (!held->next)
        list->last = held;
    drop_lock();
}

/* The first, unless its number is above `limit`. */
static struct held *pop(struct held_list *list, uint64_t limit)
{
    take_lock();
    struct held *held = list->first && list->first->number <= limit ? list->first : NULL;
    if (held)
        list->first = held->next;
    drop_lock();
    return held;
}

bool held_has_room(const struct held_queue *queue)
{
    return queue->count < HELD_LIMIT && !is_child && !has_lock;
}

static void list_queue(struct held_queue *queue)
{
    take_lock();
    if (!queue->is_listed) {
        queue->is_listed = true;
        queue->next = queues;
        queues = queue;
    }
    drop_lock();
}

bool held_add(struct held_queue *queue, cl_event event, bool shared)
{
    struct held *held = malloc(sizeof *held);
    if (!held) {
        chain_driver.clReleaseEvent(event);
        return false;
    }
    *held = (struct held){.event = event, .number = ++commands, .users = 1};
    if (shared)
        held->shared =
            (struct shared_event *)registry_attach(owner, TYPE_EVENT, event, sizeof *held->shared);
    if (held->shared)
        held->shared->is_held = true;
    chain_tell(&(struct fact){.subject = held->number, .key = FACT_TIMED});
    size_t count = ++queue->count;
    if (count == 1)
        list_queue(queue);
    put(&queue->unwatched, held, false);
    return count % COLLECT_EVERY == 0;
}

bool held_shares(cl_event event)
{
    struct shared_event *shared = (struct shared_event *)registry_find(owner, TYPE_EVENT, event);
    return shared && shared->is_held;
}

static bool read_time(cl_event event, cl_profiling_info which, uint64_t *time)
{
    return chain_driver.clGetEventProfilingInfo(event, which, sizeof *time, time, NULL) ==
           CL_SUCCESS;
}

/* False if the command has no end time: it is unfinished, or has failed. */
static bool tell_times(const struct held *held)
{
    struct device_time time;
    if (!read_time(held->event, CL_PROFILING_COMMAND_END, &time.end))
        return false;
    if (read_time(held->event, CL_PROFILING_COMMAND_START, &time.start) &&
        read_time(held->event, CL_PROFILING_COMMAND_QUEUED, &time.queued))
        chain_tell(&(struct fact){.subject = held->number,
                                  .key = FACT_DEVICE_TIME,
                                  .value = {sizeof time, (const uint8_t *)&time}});
    return true;
}

static bool has_ended(cl_event event)
{
    cl_int status = CL_QUEUED;
    chain_driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                                NULL);
    return api_has_ended(status);
}

static void release_event(const struct held *held)
{
    if (held->shared)
        held->shared->is_held = false;
    chain_driver.clReleaseEvent(held->event);
}

static void stop_using(struct held *held)
{
    if (--held->users == 0)
        free(held);
}

static void on_end(cl_event event UNUSED, cl_int status UNUSED, void *user_data)
{
    KEEP_ERRNO;
    struct held *held = user_data;
    if (atomic_exchange(&held->state, HELD_ENDED) == HELD_WAITING) {
        tell_times(held);
        release_event(held);
    }
    stop_using(held);
}

static bool change_state(struct held *held, enum held_state from, enum held_state to)
{
    return atomic_compare_exchange_strong(&held->state, &from, to);
}

/* What to do about an event that has no end time. */
struct look {
    bool ask_status; /* it may have failed */
    bool watch;
};

/* Returns whether we are done with the event; `held` may then be freed. */
static bool look_at(struct held_queue *queue, struct held *held, struct look look)
{
    if (change_state(held, HELD_WAITING, HELD_IN_HAND)) {
        bool told = tell_times(held);
        bool ended = told || (look.ask_status && has_ended(held->event));
        if (!ended && look.watch) {
            held->users++;
            if (chain_driver.clSetEventCallback(held->event, CL_COMPLETE, on_end, held) !=
                CL_SUCCESS)
                held->users--;
        }
        if (!ended && change_state(held, HELD_IN_HAND, HELD_WAITING))
            return false;
        if (!told) /* It may have ended only just now. */
            tell_times(held);
        release_event(held);
    }
    queue->count--;
    stop_using(held);
    return true;
}

static void watch_after_letting_go(struct held_queue *queue, bool ask_status)
{
    for (struct held *held; (held = pop(&queue->unwatched, let_go_at));)
        if (!look_at(queue, held, (struct look){.ask_status = ask_status, .watch = true}))
            put(&queue->watched, held, false);
}

/* In order, the first unfinished command ends the search. Otherwise a few take turns. */
static void collect_list(struct held_queue *queue, struct held_list *list, uint64_t limit,
                         bool ask_status)
{
    bool in_order = !queue->out_of_order;
    size_t looks = in_order ? 1 : SMALLER(queue->count, OUT_OF_ORDER_LOOKS);
    for (struct held *held; looks && (held = pop(list, limit));) {
        if (look_at(queue, held, (struct look){.ask_status = ask_status}))
            continue;
        put(list, held, in_order);
        looks--;
    }
}

void held_collect(enum api_id settled, struct occasion occasion)
{
    if (has_lock || is_child)
        return;
    KEEP_ERRNO;
    /* Later commands would have their times told before they were enqueued. */
    uint64_t limit = commands;
    if (occasion.letting_go)
        let_go_at = limit;
    if (occasion.failure)
        saw_failure = true;
    for (struct held_queue *queue = queues; queue; queue = queue->next) {
        if (!queue->count)
            continue;
        if (settled != API_CALLS)
            chain_settle(settled, CL_SUCCESS);
        bool ask_status = saw_failure || queue == occasion.drained || queue->count > OVERDUE_COUNT;
        collect_list(queue, &queue->watched, limit, ask_status);
        collect_list(queue, &queue->unwatched, limit, ask_status);
        /* Also if it was another thread that let go, while we had an event out of the list. */
        watch_after_letting_go(queue, ask_status);
    }
}
