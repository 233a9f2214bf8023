#include "trial/plan.h"

#include "base/process.h"
#include "discover/resolve.h"

/* The first libstdc++ to be loaded serves all, so the driver that brings the newest goes first. */
void plan_propose(struct plan *plan, const struct driver *drivers, size_t count)
{
    *plan = (struct plan){.count = (uint16_t)count, .overlap = true};
    for (uint16_t i = 0; i < plan->count; i++) {
        const char *runtime = drivers[i].candidate->runtime;
        size_t at = i;
        for (; at; at--) {
            const struct driver *before = &drivers[plan->entry[at - 1].driver];
            if (resolve_compare_versions(runtime, before->candidate->runtime) <= 0)
                break;
            plan->entry[at] = plan->entry[at - 1];
        }
        plan->entry[at] = (struct plan_entry){.driver = i};
    }
}

bool plan_is_valid(const struct plan *plan, size_t count)
{
    bool seen[CANDIDATES_LIMIT] = {0};
    if (plan->count != count || count > CANDIDATES_LIMIT)
        return false;
    FOR_EACH_ENTRY (each, plan) {
        if (each->driver >= count || seen[each->driver] || each->fate.verdict >= VERDICTS)
            return false;
        seen[each->driver] = true;
    }
    return true;
}

static const char *cause_of(const struct plan_entry *entry, uint64_t timeout_ns)
{
    TEXT(cause);
    if (entry->fate.verdict == VERDICT_TIMED_OUT) {
        TEXT_LITERAL(&cause, "it timed out: no answer in ");
        text_duration(&cause, timeout_ns);
    } else if (entry->fate.signal) {
        text_format(&cause, "it crashed with %s", signal_name(entry->fate.signal));
    } else {
        text_format(&cause, "it exited with status %u", entry->fate.status);
    }
    if (entry->beside_program)
        TEXT_LITERAL(&cause, " beside this program's own libraries, and an earlier start of the "
                             "program died of it");
    else
        TEXT_LITERAL(&cause, " during a trial load");
    if (entry->works_alone)
        TEXT_LITERAL(&cause, "; it works alone, but not beside the other drivers");
    return keep_text(&cause);
}

void plan_condemn(struct candidate *candidate, const struct plan_entry *entry, uint64_t timeout_ns)
{
    candidate_judge(candidate, entry->fate.verdict, cause_of(entry, timeout_ns));
    if (entry->beside_program)
        candidate->remedy = "name a build of it that uses the program's version of their common "
                            "libraries, such as LLVM, in OCL_VENDOR_PATH";
    else if (entry->works_alone)
        candidate->remedy = keep_format("to use it instead of the others, set OCL_DRIVERS=%s",
                                        candidate_name(candidate));
}

void plan_apply(const struct plan *plan, struct driver *drivers, struct driver **order)
{
    FOR_EACH_ENTRY (each, plan) {
        struct driver *driver = &drivers[each->driver];
        driver->same_thread =
            each->same_thread || driver->candidate->key[DRIVER_SAME_THREAD].number;
        if (fate_is_fatal(each->fate))
            plan_condemn(driver->candidate, each, plan->timeout_ns);
        *order++ = driver;
    }
}
