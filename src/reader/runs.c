/* Telling apart the runs and the hosts that share a folder. */
#include "base/must.h"
#include "reader/recording.h"

/* A process is in the run of its ancestors. Ranks have no common ancestor, so they join the latest
 * run of their job; not every launcher names its jobs, so a rank seen twice begins a new run. */
void runs_assign(struct recording *recording)
{
    struct map by_ancestor = {0};
    struct map by_job = {0};
    struct map ranks = {0};
    struct map hosts = {0};
    FOR_EACH (each, &recording->processes) {
        const struct identity *who = &(*each)->who;
        uint64_t ancestor = hash_number(0, who->run);
        uint32_t run = map_get(&by_ancestor, ancestor);
        if (run == MAP_NONE && who->job) {
            run = map_get(&by_job, who->job);
            if (map_get(&ranks, hash_number(run, (uint32_t)who->rank)) != MAP_NONE)
                run = MAP_NONE;
        }
        if (run == MAP_NONE)
            run = ++recording->runs;
        must(map_put(&by_ancestor, ancestor, run));
        if (who->job)
            must(map_put(&by_job, who->job, run) &&
                 map_put(&ranks, hash_number(run, (uint32_t)who->rank), run));
        (*each)->run = run;
        must(map_put(&hosts, hash_string(0, who->host), 0));
    }
    recording->hosts = (unsigned)hosts.count;
    map_free(&hosts);
    map_free(&by_ancestor);
    map_free(&by_job);
    map_free(&ranks);
}

const char *recording_clocks(const struct recording *recording)
{
    if (recording->hosts < 2)
        return NULL;
    const struct identity *worst = &recording->processes.item[0]->who;
    FOR_EACH (each, &recording->processes)
        if ((*each)->who.clock_error > worst->clock_error)
            worst = &(*each)->who;
    TEXT(text);
    text_format(&text, "%u hosts are aligned by their wall clocks, ", recording->hosts);
    if (worst->clock_error == CLOCK_UNSYNCHRONISED) {
        text_format(&text, "to an unknown accuracy: the clock of %s is not synchronised",
                    worst->host);
    } else {
        TEXT_LITERAL(&text, "each within ");
        text_duration(&text, worst->clock_error);
        TEXT_LITERAL(&text, " of the true time by its kernel's estimate");
    }
    return keep_text(&text);
}
