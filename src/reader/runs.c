#include "reader/runs.h"

#include "base/keep.h"
#include "base/must.h"

/* A process is in the run of its ancestors. Ranks have no common ancestor, so they join the latest
 * run of their job; not every launcher names its jobs, so a rank seen twice begins a new run. */
unsigned runs_assign(const processes_t *processes)
{
    struct map by_ancestor = {0};
    struct map by_job = {0};
    struct map ranks = {0};
    unsigned runs = 0;
    FOR_EACH (each, processes) {
        const struct identity *who = &(*each)->who;
        uint64_t ancestor = hash_number(0, who->run);
        uint32_t run = map_get(&by_ancestor, ancestor);
        if (run == MAP_NONE && who->job) {
            run = map_get(&by_job, who->job);
            if (map_get(&ranks, hash_number(run, (uint32_t)who->rank)) != MAP_NONE)
                run = MAP_NONE;
        }
        if (run == MAP_NONE)
            run = ++runs;
        must(map_put(&by_ancestor, ancestor, run));
        if (who->job)
            must(map_put(&by_job, who->job, run) &&
                 map_put(&ranks, hash_number(run, (uint32_t)who->rank), run));
        (*each)->run = run;
    }
    map_free(&by_ancestor);
    map_free(&by_job);
    map_free(&ranks);
    return runs;
}

unsigned runs_count_hosts(const processes_t *processes)
{
    struct map hosts = {0};
    FOR_EACH (each, processes)
        must(map_put(&hosts, hash_string(0, (*each)->who.host), 0));
    unsigned count = (unsigned)hosts.count;
    map_free(&hosts);
    return count;
}

const char *runs_clock_text(const processes_t *processes, unsigned hosts)
{
    const struct identity *worst = &processes->item[0]->who;
    FOR_EACH (each, processes)
        if ((*each)->who.clock_error > worst->clock_error)
            worst = &(*each)->who;
    TEXT(text);
    text_format(&text, "%u hosts are aligned by their wall clocks, ", hosts);
    if (worst->clock_error >= CLOCK_NOT_ASKED) {
        text_format(&text, "to an unknown accuracy: the clock of %s %s", worst->host,
                    worst->clock_error == CLOCK_NOT_ASKED ? "could not be asked in a sandbox"
                                                          : "is not synchronised");
    } else {
        TEXT_LITERAL(&text, "each within ");
        text_duration(&text, worst->clock_error);
        TEXT_LITERAL(&text, " of the true time by its kernel's estimate");
    }
    return keep_text(&text);
}
