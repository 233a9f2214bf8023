#include "report/devices.h"

enum { PENDING_LIMIT = 1 << 15 };

struct device_use *devices_use(struct devices *devices, struct model_object *device)
{
    FOR_EACH (use, &devices->uses)
        if (use->device == device)
            return use;
    struct device_use *use = MUST_ADD(&devices->uses);
    use->device = device;
    return use;
}

static uint64_t length_of(const struct interval *interval)
{
    return interval->end - interval->start;
}

static void note_gap(struct device_use *use, struct interval gap)
{
    struct interval *shortest = use->gaps;
    for (struct interval *each = use->gaps; each < use->gaps + GAPS_KEPT; each++)
        if (length_of(each) < length_of(shortest))
            shortest = each;
    if (length_of(&gap) > length_of(shortest))
        *shortest = gap;
}

ORDER(start_order, interval, COMPARE(a->start, b->start))

/* Commands of several queues overlap and arrive out of order, so the time that any was running is
 * added up only for the older ones, and the `keep` newest wait for latecomers. */
static void add_up_busy(struct devices *devices, struct device_use *use, size_t keep)
{
    VECTOR_SORT(&use->pending, start_order);
    size_t done = use->pending.count - keep;
    for (const struct interval *each = use->pending.item; each && each < use->pending.item + done;
         each++) {
        uint64_t start = LARGER(each->start, use->last);
        if (use->last && each->start > use->last)
            note_gap(use, (struct interval){use->last, each->start});
        if (each->end <= start)
            continue;
        use->busy += each->end - start;
        use->last = each->end;
        phases_add_busy(&devices->phases, each->called, start, each->end);
    }
    if (keep)
        memmove(use->pending.item, use->pending.item + done, keep * sizeof *use->pending.item);
    use->pending.count = keep;
}

void devices_take_span(struct devices *devices, const struct span *span)
{
    struct device_use *use = devices_use(devices, span->device);
    use->first = use->timing.timed++ ? SMALLER(use->first, span->queued) : span->queued;
    *MUST_ADD(&use->pending) = (struct interval){span->start, span->end, span->called};
    if (use->pending.count == PENDING_LIMIT)
        add_up_busy(devices, use, PENDING_LIMIT / 2);
}

static struct device_total *row_of(struct devices *devices, struct process *process,
                                   struct model_object *device)
{
    const char *name = device->id.name ? device->id.name : "unknown device";
    const char *place = object_fact_text(device, FACT_DEVICE_PLACE, 0);
    uint32_t number = objects_number(&process->objects, &device->id);
    uint64_t key = place && *place
                       ? hash_string(hash_string((uintptr_t)name, place), process->who.host)
                       : hash_number((uintptr_t)name, number);
    size_t at = must_index(&devices->index, key, devices->all.count);
    if (at == devices->all.count)
        *MUST_ADD(&devices->all) = (struct device_total){
            name, process->who.host, place && *place ? keep_string(place) : NULL, number};
    return &devices->all.item[at];
}

ORDER(gap_order, gap_total, COMPARE(b->ns, a->ns))

/* Only if all commands were timed is a device idle between them. */
static void explain_gaps(struct devices *devices, const struct process *process,
                         const struct device_use *use, const struct activities *activities)
{
    for (const struct interval *gap = use->gaps; gap < use->gaps + GAPS_KEPT; gap++) {
        if (!length_of(gap) || use->timing.timed < use->timing.commands / 10 * 9)
            continue;
        struct gap_total total = {gap->start, length_of(gap), use->device->id.name,
                                  process->who.rank};
        total.cause = activities_explain(activities, gap->start, gap->end, &total.cause_ns);
        total.site = site_of(process, total.cause.caller);
        *MUST_ADD(&devices->gaps) = total;
    }
    VECTOR_SORT(&devices->gaps, gap_order);
    devices->gaps.count = SMALLER(devices->gaps.count, GAPS_KEPT);
}

static void add_timing(struct timing *sum, const struct timing *more)
{
    *sum = (struct timing){sum->commands + more->commands, sum->chosen + more->chosen,
                           sum->timed + more->timed};
}

uint64_t devices_end_process(struct devices *devices, struct process *process,
                             const struct window *window, const struct activities *activities,
                             uint64_t elapsed, struct strings *used)
{
    struct timing timing = {0};
    uint64_t all_busy = 0;
    FOR_EACH (use, &devices->uses) {
        struct device_total *row = row_of(devices, process, use->device);
        add_up_busy(devices, use, 0);
        uint64_t time = use->last - SMALLER(use->first, use->last);
        time = window->range ? LARGER(elapsed, use->busy) : time;
        uint64_t busy = SMALLER(timing_scale(&use->timing, use->busy), time);
        add_timing(&row->timing, &use->timing);
        add_timing(&timing, &use->timing);
        row->window += time;
        row->busy += busy;
        row->estimated |= timing_is_estimate(&use->timing);
        all_busy += busy;
        if (!window->range && process->who.sample == 1)
            explain_gaps(devices, process, use, activities);
        const char *text = row->place ? keep_format("%s (%s)", row->name, row->place) : row->name;
        if (!strings_have(used, text))
            strings_add(used, text);
        VECTOR_FREE(&use->pending);
    }
    if (window->range)
        devices->phases.stretches.count = 0;
    phases_end_process(&devices->phases, LARGER(process->who.start_wall, window->from), &timing,
                       devices->uses.count);
    devices->uses.count = 0;
    return all_busy;
}

void devices_free(struct devices *devices)
{
    VECTOR_FREE(&devices->all);
    VECTOR_FREE(&devices->gaps);
    VECTOR_FREE(&devices->uses);
    VECTOR_FREE(&devices->phases.stretches);
    map_free(&devices->index);
}
