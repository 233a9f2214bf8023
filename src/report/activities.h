/* What the host was doing at each moment of a process. */
#pragma once

#include "model/site.h"
#include "report/window.h"

/* While threads do several, the first counts. */
enum activity {
    ACTIVITY_BUILDING,
    ACTIVITY_TRANSFERS,
    ACTIVITY_WAITING, /* also in a blocking transfer that a kernel is ahead of */
    ACTIVITY_LAUNCHING,
    ACTIVITY_OTHER_CALLS,
    ACTIVITY_HOST, /* no call is open */
    ACTIVITIES
};

extern const char *const activity_names[ACTIVITIES];

/* A call, or the time before one, that is long enough to explain an idle device. */
struct episode {
    uint64_t start, end;
    enum activity activity;
    const char *call; /* its name */
    uint64_t caller;
};

/* Starts zeroed. */
struct activities {
    uint64_t ns[ACTIVITIES]; /* of all processes */

    /* Of the present one: */
    uint64_t counted_until;
    unsigned open[ACTIVITIES];
    unsigned open_set;       /* a bit for each that has an open call */
    VECTOR(uint8_t) by_call; /* the activity of each open_call.index */
    VECTOR(struct episode) long_episodes;
    uint64_t shortest_kept;
};

void activities_begin_process(struct activities *activities, uint64_t ns);
void activities_keep(struct activities *activities, struct episode episode);
/* The activity, call and place that fill most of a stretch, and how much of it in `*ns`; 0 if that
 * was all short calls. */
struct episode activities_explain(const struct activities *activities, uint64_t start, uint64_t end,
                                  uint64_t *ns);
void activities_free(struct activities *activities);

/* Before anything changes at that time, the window included. */
static inline void activities_reach(struct activities *activities, const struct window *window,
                                    uint64_t ns)
{
    unsigned now = (unsigned)__builtin_ctz(activities->open_set | 1U << ACTIVITY_HOST);
    activities->ns[now] += window_share(window, activities->counted_until, ns);
    activities->counted_until = ns;
}

static inline void activities_enter(struct activities *activities, const struct window *window,
                                    const struct open_call *open, enum activity activity)
{
    const struct call *call = &open->call;
    if (UNLIKELY(call->start - activities->counted_until >= activities->shortest_kept) &&
        !activities->open_set)
        activities_keep(activities, (struct episode){activities->counted_until, call->start,
                                                     ACTIVITY_HOST, call->is->name, call->caller});
    activities_reach(activities, window, call->start);
    *MUST_AT(&activities->by_call, open->index) = (uint8_t)activity;
    activities->open[activity]++;
    activities->open_set |= 1U << activity;
}

/* Returns the activity that it entered with. */
static inline enum activity activities_leave(struct activities *activities,
                                             const struct window *window,
                                             const struct open_call *open)
{
    const struct call *call = &open->call;
    enum activity activity = activities->by_call.item[open->index];
    activities_reach(activities, window, call->end);
    if (!--activities->open[activity])
        activities->open_set &= ~(1U << activity);
    if (UNLIKELY(call->end - call->start >= activities->shortest_kept))
        activities_keep(activities, (struct episode){call->start, call->end, activity,
                                                     call->is->name, call->caller});
    return activity;
}
