#include "report/totals.h"

#define NO_ROW UINT32_MAX

uint64_t totals_time(const struct totals *totals)
{
    uint64_t sum = 0;
    for (enum activity activity = 0; activity < ACTIVITIES; activity++)
        sum += totals->activities.ns[activity];
    return sum;
}

uint64_t totals_kernel_time(const struct totals *totals)
{
    uint64_t sum = 0;
    FOR_EACH (kernel, &totals->kernels.all)
        sum += kernel_device_time(kernel);
    return sum;
}

uint64_t totals_transfer_time(const struct totals *totals)
{
    uint64_t sum = 0;
    FOR_EACH (transfer, &totals->traffic.all)
        sum += totals->sample > 1 && transfer->device.count ? transfer_time(transfer)
                                                            : transfer->device.total;
    return sum;
}

static enum activity activity_of(const struct totals *totals, const struct open_call *open)
{
    const struct api_call *is = open->call.is;
    if (is->role == ROLE_LAUNCH)
        return ACTIVITY_LAUNCHING;
    if (api_has_role(is, ROLES_WORK))
        return totals->has_kernel_ahead && call_number_at(&open->call, open->layout->blocking)
                   ? ACTIVITY_WAITING
                   : ACTIVITY_TRANSFERS;
    if (api_has_role(is, ROLES_WAITING))
        return ACTIVITY_WAITING;
    /* Some drivers compile when they are given a binary, or asked for a kernel. */
    bool builds = is->role == ROLE_BUILD || (is->role == ROLE_CREATE && is->group == GROUP_PROGRAM);
    return builds ? ACTIVITY_BUILDING : ACTIVITY_OTHER_CALLS;
}

static void await_times(struct totals *totals, uint64_t serial, struct timed_command command)
{
    uint32_t at = totals->vacant.count ? totals->vacant.item[--totals->vacant.count]
                                       : (uint32_t)totals->timed.count;
    *MUST_AT(&totals->timed, at) = command;
    must(map_put(&totals->timed_index, serial, at));
}

static void take_wait(struct totals *totals, const struct call *call)
{
    totals->now.waiting += call->end - call->start;
    if (totals->has_kernel_ahead)
        totals->kernels.all.item[totals->habits.recent.last_kernel].waited_ns +=
            call->end - call->start;
    totals->has_kernel_ahead = false;
}

static void take_command(struct totals *totals, struct model *model, const struct open_call *open,
                         enum activity activity)
{
    const struct call *call = &open->call;
    const struct model_object *queue = model_at(model, call, TYPE_QUEUE, open->layout->queue);
    struct model_object *device = queue ? queue->queue.device : NULL;
    bool is_timed = model_call(model, open)->timed;
    bool is_chosen = model->process->who.sample <= 1 || is_timed;
    bool is_first = false;
    struct timed_command command = {NO_ROW, window_path(&totals->window, open->thread)};
    uint64_t bytes = 0;
    if (device)
        timing_count(&devices_use(&totals->devices, device)->timing, is_chosen);
    if (call->is->role == ROLE_LAUNCH) {
        command.row =
            kernels_take_launch(&totals->kernels, model, open, device, is_chosen, &is_first);
        habits_take_launch(&totals->habits, command.row);
        totals->has_kernel_ahead = true;
    } else if (api_has_role(call->is, ROLES_TRANSFER)) {
        bool waited = activity == ACTIVITY_WAITING;
        const struct transfer transfer = traffic_take(&totals->traffic, model, open, waited);
        if (transfer.is_blocking)
            take_wait(totals, call);
        habits_take_transfer(&totals->habits, model->process, open, &transfer, waited);
        command.row = transfer.row;
        command.waited = waited ? call->end - call->start : 0;
        bytes = transfer.bytes;
    }
    phases_take_call(&totals->devices.phases, call->start, call->end, true);
    if (UNLIKELY(is_first))
        phases_interrupt(&totals->devices.phases, call->end, false);
    if (UNLIKELY(command.range_path))
        window_count(&totals->window, command.range_path,
                     &(struct range_total){.launches = call->is->role == ROLE_LAUNCH,
                                           .transfers = api_has_role(call->is, ROLES_TRANSFER),
                                           .bytes = bytes});
    if (is_timed && queue)
        await_times(totals, model->commands, command);
}

static void take_span(struct totals *totals, const struct process *process, const struct span *span)
{
    uint32_t at = map_get(&totals->timed_index, span->serial);
    if (at == MAP_NONE)
        return;
    const struct timed_command command = totals->timed.item[at];
    uint64_t ns = span->end - span->start;
    uint64_t *activity = totals->activities.ns;
    map_remove(&totals->timed_index, span->serial);
    *MUST_ADD(&totals->vacant) = at;
    if (span->is->role == ROLE_LAUNCH)
        kernel_take_time(&totals->kernels.all.item[command.row], process, ns);
    else if (command.row != NO_ROW)
        traffic_take_time(&totals->traffic, command.row, span);
    /* That much of its call was no waiting after all. */
    uint64_t moving = SMALLER(SMALLER(ns, command.waited), activity[ACTIVITY_WAITING]);
    activity[ACTIVITY_WAITING] -= moving;
    activity[ACTIVITY_TRANSFERS] += moving;
    if (command.range_path)
        window_count(&totals->window, command.range_path,
                     &(struct range_total){.device_ns = ns * process->who.sample});
    devices_take_span(&totals->devices, span);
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

static void take_creation(struct totals *totals, struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    habits_take_creation(&totals->habits, model, open);
    totals->peak_memory = LARGER(totals->peak_memory, model->memory_held);
    if (call->is->result_type == TYPE_MEM && call->result &&
        call_number(call, PARAM(flags)) & CL_MEM_COPY_HOST_PTR)
        traffic_take(&totals->traffic, model, open, false);
}

static void take_success(struct totals *totals, struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    switch (call->is->role) {
    case ROLE_FINISH:
    case ROLE_WAIT:
        take_wait(totals, call);
        habits_take_wait(&totals->habits, model->process, open);
        phases_take_call(&totals->devices.phases, call->start, call->end, false);
        break;
    case ROLE_CREATE:
    case ROLE_NEW_QUEUE:
    case ROLE_ALLOC:
        take_creation(totals, model, open);
        break;
    case ROLE_RELEASE:
    case ROLE_FREE:
        if (call->is->param[0].type != TYPE_EVENT)
            habits_take_release(&totals->habits, model, open);
        break;
    case ROLE_BUILD:
        habits_take_build(&totals->habits, model, open);
        break;
    default:
        break;
    }
}

static void take_call(struct totals *totals, struct model *model, const struct open_call *open,
                      enum activity activity)
{
    const struct call *call = &open->call;
    uint64_t duration = call->end - call->start;
    if (api_has_role(call->is, ROLES_WORK) && call->status == CL_SUCCESS &&
        (call_is_shown(call) || model->process->who.sample))
        take_command(totals, model, open, activity);
    if (!call_is_shown(call))
        return;
    struct call_total *total = MUST_AT(&totals->calls, open->layout->name);
    total->name = total->name ? total->name : call->is->name;
    histogram_add(&total->time, duration);
    totals->now.calls++;
    totals->now.in_calls += duration;
    if (UNLIKELY(call_failed(call)))
        take_error(totals, total, call);
    else
        take_success(totals, model, open);
    if (UNLIKELY(call->is->role == ROLE_BUILD)) {
        totals->builds++;
        totals->build_ns += duration;
        phases_interrupt(&totals->devices.phases, call->end, true);
    }
}

static void take_leave(struct totals *totals, struct model *model, const struct open_call *open)
{
    enum activity activity = activities_leave(&totals->activities, &totals->window, open);
    if (window_holds(&totals->window, open->call.start))
        take_call(totals, model, open, activity);
    if (LIKELY(open->call.is->group != GROUP_RANGE))
        return;
    window_take_range(&totals->window, open);
    if (totals->window.depth && window_holds(&totals->window, open->call.end))
        totals->peak_memory = LARGER(totals->peak_memory, model->memory_held);
}

static void begin_process(struct totals *totals, const struct identity *who)
{
    totals->now = (struct rank_total){0};
    totals->time_before = totals_time(totals);
    totals->has_kernel_ahead = false;
    totals->first = totals->processes++ ? totals->first : who->start_wall;
    totals->sample = LARGER(totals->sample, who->sample);
    totals->partial |= who->partial;
    activities_begin_process(&totals->activities, who->start_wall);
}

static struct rank_total *rank_of(struct totals *totals, const struct process *process)
{
    const struct identity *who = &process->who;
    if (who->rank < 0)
        return &totals->now;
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
                                rank->device,
                                rank->elapsed,
                                rank->devices};
    return rank;
}

static void end_process(struct totals *totals, struct process *process)
{
    uint64_t end = LARGER(process->last_ns, process->who.start_wall);
    activities_reach(&totals->activities, &totals->window, end);
    window_end_process(&totals->window, end);
    uint64_t elapsed = totals_time(totals) - totals->time_before;
    struct rank_total *rank = rank_of(totals, process);
    rank->elapsed = LARGER(rank->elapsed, elapsed);
    rank->device += devices_end_process(&totals->devices, process, &totals->window,
                                        &totals->activities, elapsed, &rank->devices);
    totals->call_count += totals->now.calls;
    totals->last = LARGER(totals->last, process->last_ns);
    habits_end_process(&totals->habits);
    totals->kernels.known.count = 0;
    map_free(&totals->traffic.by_caller);
    map_free(&totals->timed_index);
    totals->timed.count = 0;
    totals->vacant.count = 0;
}

void totals_take(struct totals *totals, const struct step *step)
{
    const struct event *event = step->event;
    if (event->kind == EVENT_ENTER)
        activities_enter(&totals->activities, &totals->window, event->open,
                         activity_of(totals, event->open));
    else if (event->kind == EVENT_LEAVE)
        take_leave(totals, step->model, event->open);
    else if (event->kind == EVENT_ABANDON)
        activities_leave(&totals->activities, &totals->window, event->open);
    else if (event->kind == EVENT_BEGIN)
        begin_process(totals, &event->process->who);
    else if (event->kind == EVENT_END)
        end_process(totals, event->process);
    if (step->span)
        take_span(totals, event->process, step->span);
}

ORDER(call_order, call_total,
      2 * COMPARE(b->time.total, a->time.total) + COMPARE(b->time.count, a->time.count))
ORDER(error_order, error_total, COMPARE(b->count, a->count))
ORDER(rank_order, rank_total, 2 * COMPARE(b->device, a->device) + COMPARE(b->in_calls, a->in_calls))

void totals_settle(struct totals *totals)
{
    VECTOR_SORT(&totals->calls, call_order);
    while (totals->calls.count && !totals->calls.item[totals->calls.count - 1].name)
        totals->calls.count--;
    VECTOR_SORT(&totals->errors, error_order);
    VECTOR_SORT(&totals->ranks, rank_order);
    kernels_settle(&totals->kernels);
    traffic_settle(&totals->traffic);
    window_settle(&totals->window);
}

void totals_free(struct totals *totals)
{
    window_free(&totals->window);
    activities_free(&totals->activities);
    kernels_free(&totals->kernels);
    traffic_free(&totals->traffic);
    devices_free(&totals->devices);
    habits_free(&totals->habits);
    FOR_EACH (call, &totals->calls)
        histogram_free(&call->time);
    VECTOR_FREE(&totals->calls);
    VECTOR_FREE(&totals->errors);
    VECTOR_FREE(&totals->ranks);
    VECTOR_FREE(&totals->timed);
    VECTOR_FREE(&totals->vacant);
    map_free(&totals->error_index);
    map_free(&totals->rank_index);
}
