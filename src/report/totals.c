#include "report/totals.h"

enum { PENDING_LIMIT = 1 << 16 };

const char *const direction_names[DIRECTIONS] = {"host to device", "device to host",
                                                 "device to device", "filled", "mapped"};

static uint64_t scaled(uint64_t value, uint64_t all, uint64_t some)
{
    double result = some ? (double)value * (double)all / (double)some : 0;
    return all == some ? value : (uint64_t)SMALLER(result, 1e18);
}

uint64_t kernel_device_time(const struct kernel_total *kernel)
{
    return scaled(kernel->device.total, kernel->enqueue.count, kernel->device.count);
}

static struct kernel_total *kernel_named(struct totals *totals, const char *name,
                                         const struct api_call *call)
{
    name = name ? name : call->name;
    struct kernel_total *kernel;
    size_t at = must_index(&totals->kernel_index, (uintptr_t)name, totals->kernels.count);
    (kernel = MUST_AT(&totals->kernels, at))->name = name;
    return kernel;
}

static struct device_use *use_of(struct totals *totals, uint64_t device)
{
    FOR_EACH (use, &totals->uses)
        if (use->handle == device)
            return use;
    struct device_use *use = MUST_ADD(&totals->uses);
    use->handle = device;
    return use;
}

static struct transfer_total *transfer_of(struct totals *totals, const struct api_call *call)
{
    static const enum direction directions[ROLE_COUNT] = {[ROLE_WRITE] = TO_DEVICE,
                                                          [ROLE_READ] = TO_HOST,
                                                          [ROLE_COPY] = ON_DEVICE,
                                                          [ROLE_FILL] = FILLED,
                                                          [ROLE_MAP] = MAPPED};
    return call->role >= ROLE_READ && call->role <= ROLE_MAP
               ? &totals->transfers[directions[call->role]]
               : NULL;
}

static void take_memory_sizes(struct kernel_total *total, const struct thing *kernel,
                              uint64_t device)
{
    struct value private_bytes = thing_fact(kernel, CL_KERNEL_PRIVATE_MEM_SIZE, device);
    struct value static_local = thing_fact(kernel, CL_KERNEL_LOCAL_MEM_SIZE, device);
    uint64_t local = value_at(&static_local, 0, sizeof(cl_ulong));
    if (kernel && kernel->details)
        FOR_EACH (arg, &kernel->details->args)
            local += arg->local_size;
    total->private_bytes =
        LARGER(total->private_bytes, value_at(&private_bytes, 0, sizeof(cl_ulong)));
    total->local_bytes = LARGER(total->local_bytes, local);
}

static void take_command(struct totals *totals, struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    const struct call_layout *layout = open->layout;
    uint64_t duration = call->end - call->start;
    const struct thing *queue =
        layout->queue >= 0 ? model_thing(model, TYPE_QUEUE, call->arg[layout->queue].number) : NULL;
    uint64_t device = queue ? queue->device : 0;
    if (device)
        use_of(totals, device)->commands++;
    if (call->is->role == ROLE_LAUNCH) {
        struct kernel_total *kernel =
            kernel_named(totals, model_kernel_name(model, open), call->is);
        histogram_add(&kernel->enqueue, duration);
        if (layout->kernel >= 0)
            take_memory_sizes(
                kernel, model_thing(model, TYPE_KERNEL, call->arg[layout->kernel].number), device);
    }
    struct transfer_total *transfer = transfer_of(totals, call->is);
    if (!transfer)
        return;
    uint64_t bytes = model_bytes_moved(model, open);
    transfer->count++;
    transfer->bytes += bytes;
    if (layout->blocking >= 0 && call->arg[layout->blocking].number) {
        transfer->blocking_bytes += bytes;
        transfer->blocking_ns += duration;
        totals->now.waiting += duration;
    }
}

static void take_error(struct totals *totals, struct call_total *total, const struct call *call)
{
    size_t at = must_index(&totals->error_index,
                           hash_number((uintptr_t)total->name, (uint32_t)call->status),
                           totals->errors.count);
    struct error_total *error = MUST_AT(&totals->errors, at);
    *error = (struct error_total){total->name, call->status, error->count + 1};
    total->errors++;
}

static void take_call(struct totals *totals, struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    unsigned role = call->is->role;
    uint64_t duration = call->end - call->start;
    if (api_has_role(call->is, ROLES_WORK) && call->status == CL_SUCCESS &&
        (call_is_shown(call) || totals->sample))
        take_command(totals, model, open);
    if (!call_is_shown(call))
        return;
    struct call_total *total = MUST_AT(&totals->calls, open->layout->name);
    if (!total->name)
        total->name = call->is->name;
    histogram_add(&total->time, duration);
    totals->now.calls++;
    totals->now.in_calls += duration;
    if (call_failed(call)) {
        take_error(totals, total, call);
    } else if (role == ROLE_FINISH || role == ROLE_WAIT) {
        totals->now.waiting += duration;
    } else if (role == ROLE_CREATE && call->is->result_type == TYPE_MEM && call->result &&
               call_number(call, "flags") & CL_MEM_COPY_HOST_PTR) {
        totals->transfers[TO_DEVICE].count++;
        totals->transfers[TO_DEVICE].bytes += model_thing(model, TYPE_MEM, call->result)->size;
    }
    totals->builds += role == ROLE_BUILD;
    totals->build_ns += role == ROLE_BUILD ? duration : 0;
}

static int start_order(const void *left, const void *right)
{
    const struct interval *a = left;
    const struct interval *b = right;
    return COMPARE(a->start, b->start);
}

/* Commands of several queues overlap and arrive out of order, so the time that any was running is
 * added up only for the older ones, and the `keep` newest wait for latecomers. */
static void add_up_busy(struct device_use *use, size_t keep)
{
    VECTOR_SORT(&use->pending, start_order);
    size_t done = use->pending.count - keep;
    for (size_t i = 0; i < done; i++) {
        const struct interval *each = &use->pending.item[i];
        use->busy += each->end > use->last ? each->end - LARGER(each->start, use->last) : 0;
        use->last = LARGER(use->last, each->end);
    }
    if (keep)
        memmove(use->pending.item, use->pending.item + done, keep * sizeof *use->pending.item);
    use->pending.count = keep;
}

static void take_span(struct totals *totals, const struct span *span)
{
    struct transfer_total *transfer = transfer_of(totals, span->is);
    if (transfer) {
        transfer->timed_bytes += span->bytes;
        transfer->timed_ns += span->end - span->start;
    } else if (span->is->role == ROLE_LAUNCH) {
        histogram_add(&kernel_named(totals, span->kernel, span->is)->device,
                      span->end - span->start);
    }
    struct device_use *use = use_of(totals, span->device);
    use->first = use->timed++ ? SMALLER(use->first, span->queued) : span->queued;
    *MUST_ADD(&use->pending) = (struct interval){span->start, span->end};
    if (use->pending.count == PENDING_LIMIT)
        add_up_busy(use, PENDING_LIMIT / 4);
}

static void take_use(struct totals *totals, struct process *process, struct device_use *use)
{
    struct object *object = objects_get(&process->objects, TYPE_DEVICE, use->handle);
    const char *name = object && object->name ? object->name : "unknown device";
    uint32_t number = object ? objects_number(&process->objects, object) : 0;
    size_t at = must_index(&totals->device_index, hash_number((uintptr_t)name, number),
                           totals->devices.count);
    struct device_total *device = MUST_AT(&totals->devices, at);
    add_up_busy(use, 0);
    uint64_t window = use->last - use->first;
    uint64_t busy = SMALLER(scaled(use->busy, use->commands, use->timed), window);
    device->name = name;
    device->number = number;
    device->commands += use->commands;
    device->timed += use->timed;
    device->window += window;
    device->busy += busy;
    device->estimated |= use->timed != use->commands;
    totals->now.device += busy;
    VECTOR_FREE(&use->pending);
}

static void end_process(struct totals *totals, struct process *process)
{
    const struct identity *who = &process->who;
    FOR_EACH (use, &totals->uses)
        take_use(totals, process, use);
    totals->uses.count = 0;
    totals->call_count += totals->now.calls;
    totals->last = LARGER(totals->last, process->last_ns);
    if (who->rank < 0)
        return;
    size_t at = must_index(&totals->rank_index, hash_number(process->run, (uint64_t)who->rank),
                           totals->ranks.count);
    struct rank_total *rank = MUST_AT(&totals->ranks, at);
    const struct rank_total *now = &totals->now;
    *rank = (struct rank_total){who->rank,
                                process->run,
                                who->host,
                                rank->calls + now->calls,
                                rank->in_calls + now->in_calls,
                                rank->waiting + now->waiting,
                                rank->device + now->device,
                                LARGER(rank->elapsed, process->last_ns - who->start_wall)};
}

void totals_event(struct totals *totals, const struct event *event, const struct span *span)
{
    const struct identity *who = &event->process->who;
    if (event->kind == EVENT_LEAVE) {
        take_call(totals, model_of(event->process), event->open);
    } else if (span) {
        take_span(totals, span);
    } else if (event->kind == EVENT_BEGIN) {
        totals->now = (struct rank_total){0};
        totals->first = totals->processes++ ? totals->first : who->start_wall;
        totals->sample = LARGER(totals->sample, who->sample);
        totals->partial |= who->partial;
    } else if (event->kind == EVENT_END) {
        end_process(totals, event->process);
    }
}

#define LARGEST_FIRST(name, type, ...) \
    static int name(const void *left, const void *right) \
    { \
        const struct type *a = left; \
        const struct type *b = right; \
        return __VA_ARGS__; \
    }
LARGEST_FIRST(call_order, call_total,
              2 * COMPARE(b->time.total, a->time.total) + COMPARE(b->time.count, a->time.count))
LARGEST_FIRST(kernel_order, kernel_total,
              2 * COMPARE(kernel_device_time(b), kernel_device_time(a)) +
                  COMPARE(b->enqueue.total, a->enqueue.total))
LARGEST_FIRST(error_order, error_total, COMPARE(b->count, a->count))
LARGEST_FIRST(rank_order, rank_total,
              2 * COMPARE(b->device, a->device) + COMPARE(b->in_calls, a->in_calls))

void totals_settle(struct totals *totals)
{
    VECTOR_SORT(&totals->calls, call_order);
    while (totals->calls.count && !totals->calls.item[totals->calls.count - 1].name)
        totals->calls.count--;
    VECTOR_SORT(&totals->kernels, kernel_order);
    VECTOR_SORT(&totals->errors, error_order);
    VECTOR_SORT(&totals->ranks, rank_order);
}

void totals_free(struct totals *totals)
{
    FOR_EACH (call, &totals->calls)
        histogram_free(&call->time);
    FOR_EACH (kernel, &totals->kernels) {
        histogram_free(&kernel->enqueue);
        histogram_free(&kernel->device);
    }
    VECTOR_FREE(&totals->calls);
    VECTOR_FREE(&totals->kernels);
    VECTOR_FREE(&totals->devices);
    VECTOR_FREE(&totals->errors);
    VECTOR_FREE(&totals->ranks);
    VECTOR_FREE(&totals->uses);
    map_free(&totals->kernel_index);
    map_free(&totals->device_index);
    map_free(&totals->error_index);
    map_free(&totals->rank_index);
}
