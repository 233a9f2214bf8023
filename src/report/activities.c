#include "report/activities.h"

enum { EPISODES_LIMIT = 8192, SHORTEST_EPISODE = 20000 };

const char *const activity_names[ACTIVITIES] = {
    [ACTIVITY_BUILDING] = "building",       [ACTIVITY_TRANSFERS] = "transfers",
    [ACTIVITY_WAITING] = "waiting",         [ACTIVITY_LAUNCHING] = "launching",
    [ACTIVITY_OTHER_CALLS] = "other calls", [ACTIVITY_HOST] = "host",
};

void activities_begin_process(struct activities *activities, uint64_t ns)
{
    activities->counted_until = ns;
    memset(activities->open, 0, sizeof activities->open);
    activities->open_set = 0;
    activities->long_episodes.count = 0;
    activities->shortest_kept = SHORTEST_EPISODE;
}

void activities_keep(struct activities *activities, struct episode episode)
{
    if (episode.end < episode.start)
        return;
    *MUST_ADD(&activities->long_episodes) = episode;
    while (activities->long_episodes.count >= EPISODES_LIMIT) {
        size_t kept = 0;
        activities->shortest_kept = SMALLER(activities->shortest_kept, UINT64_MAX / 2) * 2;
        FOR_EACH (each, &activities->long_episodes)
            if (each->end - each->start > activities->shortest_kept)
                activities->long_episodes.item[kept++] = *each;
        activities->long_episodes.count = kept;
    }
}

static uint64_t overlap(const struct episode *episode, uint64_t start, uint64_t end)
{
    start = LARGER(start, episode->start);
    end = SMALLER(end, episode->end);
    return start < end ? end - start : 0;
}

struct episode activities_explain(const struct activities *activities, uint64_t start, uint64_t end,
                                  uint64_t *ns)
{
    uint64_t sum[ACTIVITIES] = {0};
    struct episode longest[ACTIVITIES] = {0};
    enum activity most = ACTIVITY_HOST;
    FOR_EACH (episode, &activities->long_episodes) {
        enum activity activity = episode->activity;
        sum[activity] += overlap(episode, start, end);
        if (overlap(episode, start, end) > overlap(&longest[activity], start, end))
            longest[activity] = *episode;
        if (sum[activity] > sum[most])
            most = activity;
    }
    *ns = SMALLER(sum[most], end - start);
    return longest[most];
}

void activities_free(struct activities *activities)
{
    VECTOR_FREE(&activities->by_call);
    VECTOR_FREE(&activities->long_episodes);
}
