#include "loader/loader.h"

#include "base/log.h"
#include "discover/discover.h"
#include "loader/shown.h"

struct loader loader;

void loader_gather(void)
{
    discover(&loader.found);
    loader.driver = keep_alloc(loader.found.count * sizeof *loader.driver);
    for (size_t i = 0; loader.driver && i < loader.found.count; i++) {
        struct candidate *candidate = loader.found.item[i];
        if (candidate->verdict != VERDICT_PENDING)
            continue;
        struct driver *driver = &loader.driver[loader.count++];
        driver->candidate = candidate;
        for (struct driver *each = loader.driver; each < driver; each++)
            if (strcmp(each->candidate->family, candidate->family) == 0)
                driver->elder = each;
    }
}

void loader_report(void)
{
    for (size_t i = 0; i < loader.found.count; i++) {
        const struct candidate *each = loader.found.item[i];
        const char *named = each->icd ? each->icd : each->origin;
        bool fault = candidate_is_worth_a_warning(each);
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
    if (shown_get()->count || !loader.found.count || log_problems()->count)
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
    driver_watcher = NULL;
    platform_forget_all();
    log_reset();
}
