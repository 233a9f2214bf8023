#include "loader/loader.h"

#include <dlfcn.h>

#include "base/log.h"
#include "discover/discover.h"
#include "discover/resolve.h"
#include "loader/memo.h"
#include "loader/trial.h"

struct loader loader;

static void gather(void)
{
    loader.driver = keep_alloc(loader.found.count * sizeof *loader.driver);
    for (size_t i = 0; loader.driver && i < loader.found.count; i++) {
        struct candidate *from = loader.found.item[i];
        if (from->verdict != VERDICT_PENDING)
            continue;
        struct driver *driver = &loader.driver[loader.count++];
        driver->from = from;
        for (struct driver *each = loader.driver; each < driver; each++)
            if (strcmp(each->from->family, from->family) == 0)
                driver->elder = each;
    }
}

/* The first libstdc++ to be loaded serves all, so the driver that brings the newest goes first. */
static int newest_runtime_first(const void *left, const void *right)
{
    const struct plan_step *a = left;
    const struct plan_step *b = right;
    const struct candidate *x = loader.driver[a->driver].from;
    const struct candidate *y = loader.driver[b->driver].from;
    int newer = resolve_compare_versions(y->runtime, x->runtime);
    return newer ? newer : COMPARE(a->driver, b->driver);
}

static void propose(struct plan *plan)
{
    *plan = (struct plan){.count = (uint16_t)loader.count, .overlap = true};
    for (uint16_t i = 0; i < plan->count; i++)
        plan->step[i].driver = i;
    qsort(plan->step, plan->count, sizeof *plan->step, newest_runtime_first);
}

/* If a driver did otherwise than in the trial, what it depends on has changed. */
static bool went_as_planned(const struct plan *plan)
{
    for (size_t i = 0; i < plan->count; i++) {
        const struct driver *driver = &loader.driver[plan->step[i].driver];
        if (plan->step[i].verdict && plan->step[i].verdict != driver->from->verdict &&
            !driver->program_clash)
            return false;
    }
    return true;
}

void loader_report(void)
{
    for (size_t i = 0; i < loader.found.count; i++) {
        const struct candidate *each = loader.found.item[i];
        const char *named = each->icd ? each->icd : each->origin;
        bool fault = each->verdict >= (each->by_user ? VERDICT_BAD_ICD : VERDICT_CLASH);
        if (fault && each->verdict == VERDICT_CLASH)
            log_problem("skipped driver %s (%s): %s; %s", candidate_name(each), named, each->cause,
                        each->remedy);
        else if (fault)
            log_problem("skipped driver %s (%s): %s", candidate_name(each), named, each->cause);
        log_debug("%s: %s from %s: %s%s%s", candidate_name(each), each->path, named,
                  verdict_name(each->verdict), each->cause ? ": " : "",
                  each->cause ? each->cause : "");
    }
    if (keep_failed())
        log_problem("memory ran out during start-up, so drivers may be missing");
    if (loader_shown()->count || !loader.found.count || log_problems()->count)
        return;
    TEXT(all);
    for (size_t i = 0; i < loader.found.count; i++) {
        const struct candidate *each = loader.found.item[i];
        text_item(
            &all, "; ",
            keep_format("%s: %s", candidate_name(each), each->cause ? each->cause : "no device"));
    }
    log_problem("no OpenCL platform is left (%.400s)", text_get(&all));
}

void loader_forget(void)
{
    loader = (struct loader){0};
    config = (struct config){0};
    driver_forget_platforms();
    log_reset();
}

void loader_start(const union api_table *exports)
{
    static struct plan plan;
    static struct driver *order[CANDIDATES_LIMIT];
    loader.exports = exports;
    discover(&loader.found);
    gather();
    propose(&plan);
    loader.trial = trial_settle(loader.driver, &plan);
    log_debug("trial load: %s", loader.trial);
    plan_apply(&plan, loader.driver, order);

    struct memo_mark mark = memo_mark();
    drivers_load(order, plan.count, plan.overlap);
    if (!went_as_planned(&plan))
        memo_forget();
    platforms_arrange();
    memo_unmark(mark);
    dlerror(); /* Our failed look-ups are not the program's. */
}
