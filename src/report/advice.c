#include "report/advice.h"

#include <inttypes.h>

enum { LEAST_SHARE = 100, LEAST_NS = 200000, LEAST_REPEATS = 16, SHORT_WAIT = 200000 };

const char *advice_kind_name(enum habit_kind kind)
{
    static const char *const names[HABIT_KINDS] = {
        [HABIT_ROUND_TRIP] = "round-trip",
        [HABIT_SMALL_TRANSFERS] = "small-transfers",
        [HABIT_BLOCKING_TRANSFERS] = "blocking-transfers",
        [HABIT_WAIT_AFTER_LAUNCH] = "wait-after-launch",
        [HABIT_REBUILD] = "rebuild",
        [HABIT_OBJECTS_IN_LOOP] = "objects-in-loop",
        [HABIT_SMALL_LAUNCH] = "small-launch",
    };
    return names[kind];
}

static const char *size_text(uint64_t bytes)
{
    TEXT(text);
    text_size(&text, bytes);
    return keep_text(&text);
}

static const char *times_text(uint64_t count)
{
    return count == 1 ? "once" : keep_format("%" PRIu64 " times", count);
}

static uint64_t time_of(const struct transfer_total *transfer, uint64_t count)
{
    return share_of(count, transfer->count, transfer_time(transfer));
}

/* Without device times, only short waits are known to be mostly overhead. */
static uint64_t cost_of_waits(const struct habit *habit, const struct kernel_total *kernel)
{
    if (!kernel->device.count)
        return habit->ns / habit->count < SHORT_WAIT ? habit->ns : 0;
    uint64_t running = share_of(habit->count, kernel->device.count, kernel->device.total);
    return habit->ns - SMALLER(running, habit->ns);
}

static uint64_t stake_of(const struct totals *totals, const struct habit *habit)
{
    if (habit->kind == HABIT_WAIT_AFTER_LAUNCH)
        return cost_of_waits(habit, &totals->kernels.all.item[habit->row]);
    if (habit->kind != HABIT_ROUND_TRIP)
        return habit->ns;
    uint64_t writing = time_of(&totals->traffic.all.item[habit->row], habit->count);
    uint64_t reading = time_of(&totals->traffic.all.item[habit->other_row], habit->count);
    return LARGER(writing, habit->ns) + reading;
}

static void put_in_words(struct advice *advice, const struct totals *totals,
                         const struct habit *habit)
{
    const char *each = size_text(habit->bytes / habit->count);
    const char *times = times_text(advice->count);
    switch (habit->kind) {
    case HABIT_ROUND_TRIP:
        advice->message =
            keep_format("data that %s read back is written to the device again: %s, %s",
                        site_text(&totals->traffic.all.item[habit->other_row].site), each, times);
        advice->fix = "keep it on the device: use the buffer itself or clEnqueueCopyBuffer, and do "
                      "the host's step in a kernel";
        break;
    case HABIT_SMALL_TRANSFERS:
        advice->message = keep_format("%" PRIu64 " small transfers of %s each follow another",
                                      advice->count, each);
        advice->fix = "gather the data and move it in one call, or in one rectangle";
        break;
    case HABIT_BLOCKING_TRANSFERS:
        advice->message = keep_format("%s blocks %s, for %s each", habit->call, times, each);
        advice->fix = "make it non-blocking, and wait once, when the host needs the memory";
        break;
    case HABIT_WAIT_AFTER_LAUNCH:
        advice->message = keep_format(
            "%s waits after every launch, %s, and then only launches again", habit->call, times);
        advice->fix = "wait once, after the loop: a queue keeps its commands in order";
        break;
    case HABIT_REBUILD:
        advice->message =
            keep_format("the same source is built again with the same options, %s; first by %s",
                        times, site_text(&habit->other));
        advice->fix = "keep the program, and its context";
        break;
    default:
        advice->message =
            keep_format("%s makes an object in a loop, %s after releasing one", habit->call, times);
        advice->fix = "make it once, before the loop, and reuse it";
    }
}

/* One place may have a habit with several kernels or buffers; the words are those of the largest.
 */
struct gathered {
    struct advice advice;
    const struct habit *largest;
    uint64_t largest_ns;
};

static void advise_on_habits(const struct totals *totals, uint64_t least, advice_t *all)
{
    struct map index = {0};
    VECTOR(struct gathered) places = {0};
    FOR_EACH (habit, &totals->habits.all) {
        if (!habit->count)
            continue;
        uint32_t at =
            must_index(&index, hash_number(site_hash(&habit->site), habit->kind), places.count);
        struct gathered *place = MUST_AT(&places, at);
        uint64_t ns = stake_of(totals, habit);
        place->advice = (struct advice){habit->kind, habit->site, place->advice.ns + ns,
                                        place->advice.count + habit->count};
        if (ns >= place->largest_ns)
            *place = (struct gathered){place->advice, habit, ns};
    }
    FOR_EACH (place, &places) {
        enum habit_kind kind = place->advice.kind;
        bool matters_once = kind == HABIT_ROUND_TRIP || kind == HABIT_REBUILD;
        if (place->advice.ns < least || (!matters_once && place->advice.count < LEAST_REPEATS))
            continue;
        put_in_words(&place->advice, totals, place->largest);
        *MUST_ADD(all) = place->advice;
    }
    map_free(&index);
    VECTOR_FREE(&places);
}

static void advise_on_size(const struct kernel_total *kernel, uint64_t least, advice_t *all)
{
    uint64_t time = kernel->device.count ? kernel_device_time(kernel) : kernel->waited_ns;
    uint64_t ns = share_of(kernel->idle_units, kernel->units, time);
    if (ns < least || kernel->idle_units < kernel->units - kernel->idle_units)
        return;
    uint64_t launches = kernel->enqueue.count;
    *MUST_ADD(all) = (struct advice){
        HABIT_SMALL_LAUNCH,
        kernel->site,
        ns,
        launches,
        keep_format("a launch of %s is too small for the device: %s gives work to %" PRIu64
                    " of its %" PRIu64 " compute units",
                    kernel->name, *kernel->size.global ? kernel_size_text(kernel) : "a task",
                    share_of(kernel->units - kernel->idle_units, launches, 1),
                    kernel->units / launches),
        "give it more work-items or smaller work-groups, or join several launches into one"};
}

ORDER(advice_order, advice, COMPARE(b->ns, a->ns))

void advice_give(const struct totals *totals, advice_t *all)
{
    uint64_t outside_builds = totals_time(totals) - totals->activities.ns[ACTIVITY_BUILDING];
    uint64_t least = LARGER(outside_builds / LEAST_SHARE, LEAST_NS);
    advise_on_habits(totals, least, all);
    FOR_EACH (kernel, &totals->kernels.all)
        advise_on_size(kernel, least, all);
    VECTOR_SORT(all, advice_order);
}
