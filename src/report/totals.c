#include "report/totals.h"

#include "model/transfers.h"

enum { PENDING_LIMIT = 1 << 16 };

const char *const direction_names[DIRECTIONS] = {
    [TO_DEVICE] = "host to device",
    [TO_HOST] = "device to host",
    [ON_DEVICE] = "device to device",
    [FILLED] = "filled",
    [MAPPED] = "mapped",
    [ON_HOST] = "host to host",
    [UNKNOWN_DIRECTION] = "copied, direction unknown",
};

/* From the commands that were chosen to all. */
static uint64_t scaled(uint64_t ns, const struct timing *timing)
{
    if (!timing->chosen || timing->chosen == timing->commands)
        return ns;
    double result = (double)ns * (double)timing->commands / (double)timing->chosen;
    return (uint64_t)SMALLER(result, 1e18);
}

uint64_t kernel_device_time(const struct kernel_total *kernel)
{
    return kernel->whole_ns + scaled(kernel->sampled_ns, &kernel->sampled);
}

static bool takes_sample(const struct process *process)
{
    return process->who.sample > 1;
}

static void count_command(struct timing *timing, bool chosen)
{
    timing->commands++;
    timing->chosen += chosen;
}

static struct kernel_total *kernel_named(struct totals *totals, const char *name,
                                         const struct api_call *call)
{
    name = name ? name : call->name;
    size_t at = must_index(&totals->kernel_index, (uintptr_t)name, totals->kernels.count);
    struct kernel_total *kernel = MUST_AT(&totals->kernels, at);
    kernel->name = name;
    return kernel;
}

static struct device_use *use_of(struct totals *totals, struct model_object *device)
{
    FOR_EACH (use, &totals->uses)
        if (use->device == device)
            return use;
    struct device_use *use = MUST_ADD(&totals->uses);
    use->device = device;
    return use;
}

static void take_launch(struct totals *totals, struct model *model, const struct open_call *open,
                        const struct model_object *device, bool chosen)
{
    const struct call *call = &open->call;
    const struct model_object *kernel = model_at(model, call, TYPE_KERNEL, open->layout->kernel);
    struct kernel_total *total = kernel_named(totals, kernel ? kernel->id.name : NULL, call->is);
    histogram_add(&total->enqueue, call->end - call->start);
    count_command(takes_sample(model->process) ? &total->sampled : &total->whole, chosen);
    if (!kernel)
        return;
    uint64_t handle = device ? device->id.handle : 0;
    uint64_t private_bytes = object_fact_number(kernel, CL_KERNEL_PRIVATE_MEM_SIZE, handle);
    uint64_t local_bytes =
        object_fact_number(kernel, CL_KERNEL_LOCAL_MEM_SIZE, handle) + kernel->kernel.dynamic_local;
    total->private_bytes = LARGER(total->private_bytes, private_bytes);
    total->local_bytes = LARGER(total->local_bytes, local_bytes);
}

static void take_transfer(struct totals *totals, struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    struct transfer_total *transfer = &totals->transfers[transfer_direction(model, open)];
    uint64_t bytes = transfer_bytes(model, open);
    transfer->count++;
    transfer->bytes += bytes;
    if (call_number_at(call, open->layout->blocking)) {
        transfer->blocking_bytes += bytes;
        transfer->blocking_ns += call->end - call->start;
        totals->now.waiting += call->end - call->start;
    }
}

static void take_command(struct totals *totals, struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    const struct model_object *queue = model_at(model, call, TYPE_QUEUE, open->layout->queue);
    struct model_object *device = queue ? queue->queue.device : NULL;
    bool chosen = !takes_sample(model->process) || model_call(model, open)->timed;
    if (device)
        count_command(&use_of(totals, device)->timing, chosen);
    if (call->is->role == ROLE_LAUNCH)
        take_launch(totals, model, open, device, chosen);
    else if (api_has_role(call->is, ROLES_TRANSFER))
        take_transfer(totals, model, open);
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
        (call_is_shown(call) || model->process->who.sample))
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
    } else if (api_has_role(call->is, ROLES_WAITING)) {
        totals->now.waiting += duration;
    } else if (role == ROLE_CREATE && call->is->result_type == TYPE_MEM && call->result &&
               call_number(call, PARAM(flags)) & CL_MEM_COPY_HOST_PTR) {
        totals->transfers[TO_DEVICE].count++;
        totals->transfers[TO_DEVICE].bytes += model_get(model, TYPE_MEM, call->result)->memory.size;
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

static void take_kernel_span(struct kernel_total *kernel, bool is_sample, uint64_t ns)
{
    histogram_add(&kernel->device, ns);
    if (is_sample) {
        kernel->sampled.timed++;
        kernel->sampled_ns += ns;
    } else {
        kernel->whole.timed++;
        kernel->whole_ns += ns;
    }
}

static void take_span(struct totals *totals, const struct process *process, const struct span *span)
{
    uint64_t ns = span->end - span->start;
    if (api_has_role(span->is, ROLES_TRANSFER)) {
        totals->transfers[span->direction].timed_bytes += span->bytes;
        totals->transfers[span->direction].timed_ns += ns;
    } else if (span->is->role == ROLE_LAUNCH) {
        take_kernel_span(kernel_named(totals, span->kernel, span->is), takes_sample(process), ns);
    }
    struct device_use *use = use_of(totals, span->device);
    use->first = use->timing.timed++ ? SMALLER(use->first, span->queued) : span->queued;
    *MUST_ADD(&use->pending) = (struct interval){span->start, span->end};
    if (use->pending.count == PENDING_LIMIT)
        add_up_busy(use, PENDING_LIMIT / 4);
}

static void take_use(struct totals *totals, struct process *process, struct device_use *use)
{
    const char *name = use->device->id.name ? use->device->id.name : "unknown device";
    uint32_t number = objects_number(&process->objects, &use->device->id);
    size_t at = must_index(&totals->device_index, hash_number((uintptr_t)name, number),
                           totals->devices.count);
    struct device_total *device = MUST_AT(&totals->devices, at);
    add_up_busy(use, 0);
    uint64_t window = use->last - use->first;
    uint64_t busy = SMALLER(scaled(use->busy, &use->timing), window);
    device->name = name;
    device->number = number;
    device->timing.commands += use->timing.commands;
    device->timing.chosen += use->timing.chosen;
    device->timing.timed += use->timing.timed;
    device->window += window;
    device->busy += busy;
    device->estimated |= timing_is_estimate(&use->timing);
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

void totals_take(struct totals *totals, const struct step *step)
{
    const struct event *event = step->event;
    const struct identity *who = &event->process->who;
    if (event->kind == EVENT_LEAVE) {
        take_call(totals, step->model, event->open);
    } else if (event->kind == EVENT_BEGIN) {
        totals->now = (struct rank_total){0};
        totals->first = totals->processes++ ? totals->first : who->start_wall;
        totals->sample = LARGER(totals->sample, who->sample);
        totals->partial |= who->partial;
    } else if (event->kind == EVENT_END) {
        end_process(totals, event->process);
    }
    if (step->span)
        take_span(totals, event->process, step->span);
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
