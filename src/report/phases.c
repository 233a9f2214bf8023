#include "report/phases.h"

#include "base/must.h"

enum { FEWEST_COMMANDS = 16, SHARE_OF_ALL = 8, SHARE_OF_RUN = 10 };

/* Neighbouring stretches. */
struct run {
    const struct stretch *first, *end;
    uint64_t commands;
};

void phases_interrupt(struct phases *phases, uint64_t ns, bool is_build)
{
    struct stretch *last =
        phases->stretches.count ? &phases->stretches.item[phases->stretches.count - 1] : NULL;
    if (last && !last->commands)
        last->follows_build |= is_build;
    else
        *MUST_ADD(&phases->stretches) = (struct stretch){ns, is_build};
}

void phases_add_busy(struct phases *phases, uint64_t called, uint64_t start, uint64_t end)
{
    size_t low = 0;
    for (size_t high = phases->stretches.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (phases->stretches.item[middle].start <= called)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return;
    struct stretch *stretch = &phases->stretches.item[low - 1];
    stretch->first_busy = stretch->busy ? SMALLER(stretch->first_busy, start) : start;
    stretch->last_busy = LARGER(stretch->last_busy, end);
    stretch->busy += end - start;
}

/* The one that begins there, without its beginning. */
static struct run run_from(const struct phases *phases, const struct stretch *first)
{
    const struct stretch *limit = phases->stretches.item + phases->stretches.count;
    struct run run = {first, first};
    do
        run.commands += run.end++->commands;
    while (run.end < limit && !run.end->follows_build);
    for (uint64_t least = run.commands / SHARE_OF_RUN;
         run.first < run.end && run.first->commands < least; run.first++)
        run.commands -= run.first->commands;
    return run;
}

/* Its stretches as one. */
static struct stretch whole_of(struct run run)
{
    struct stretch all = {
        .commands = run.commands, .first_call = UINT64_MAX, .first_busy = UINT64_MAX};
    for (const struct stretch *each = run.first; each != run.end; each++) {
        all.first_call =
            each->commands ? SMALLER(all.first_call, each->first_call) : all.first_call;
        all.last_call = LARGER(all.last_call, each->last_call);
        all.first_busy = each->busy ? SMALLER(all.first_busy, each->first_busy) : all.first_busy;
        all.last_busy = LARGER(all.last_busy, each->last_busy);
        all.busy += each->busy;
    }
    return all;
}

void phases_end_process(struct phases *phases, uint64_t began, const struct timing *timing,
                        size_t devices)
{
    uint64_t least = LARGER(timing->commands / SHARE_OF_ALL, FEWEST_COMMANDS);
    bool is_starting = true;
    for (size_t at = 0; at < phases->stretches.count;) {
        const struct run run = run_from(phases, &phases->stretches.item[at]);
        const struct stretch all = whole_of(run);
        at = (size_t)(run.end - phases->stretches.item);
        if (run.commands < least)
            continue;
        uint64_t start = all.busy ? all.first_busy : all.first_call;
        uint64_t length = LARGER(all.busy ? all.last_busy : all.last_call, start) - start;
        uint64_t device_time = all.busy ? length * devices : 0;
        phases->processes += is_starting;
        phases->start_up += is_starting ? start - SMALLER(began, start) : 0;
        phases->steady += length;
        phases->commands += run.commands;
        phases->busy += SMALLER(timing_scale(timing, all.busy), device_time);
        phases->device_time += device_time;
        is_starting = false;
    }
    phases->stretches.count = 0;
}
