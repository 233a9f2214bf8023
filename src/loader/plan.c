#include "loader/plan.h"

#include "base/process.h"

bool plan_is_valid(const struct plan *plan, size_t count)
{
    bool seen[CANDIDATES_LIMIT] = {0};
    if (plan->count != count || count > CANDIDATES_LIMIT)
        return false;
    for (const struct plan_step *step = plan->step; step < plan->step + count; step++) {
        if (step->driver >= count || seen[step->driver] || step->verdict >= VERDICTS)
            return false;
        seen[step->driver] = true;
    }
    return true;
}

static const char *cause_of(const struct plan *plan, const struct plan_step *step)
{
    TEXT(cause);
    if (step->verdict == VERDICT_TIMED_OUT) {
        TEXT_LITERAL(&cause, "it timed out: no answer in ");
        text_duration(&cause, plan->timeout_ns);
    } else if (step->signal) {
        text_format(&cause, "it crashed with %s", signal_name(step->signal));
    } else {
        text_format(&cause, "it exited with status %u", step->status);
    }
    TEXT_LITERAL(&cause, " during a trial load");
    if (step->works_alone)
        TEXT_LITERAL(&cause, "; it works alone, but not beside the other drivers");
    return keep_text(&cause);
}

void plan_apply(const struct plan *plan, struct driver *drivers, struct driver **order)
{
    for (size_t i = 0; i < plan->count; i++) {
        const struct plan_step *step = &plan->step[i];
        order[i] = &drivers[step->driver];
        if (!plan_is_fatal(step))
            continue;
        struct candidate *from = order[i]->from;
        candidate_judge(from, step->verdict, cause_of(plan, step));
        if (step->works_alone)
            from->remedy = keep_format("to use it instead of the others, set OCL_DRIVERS=%s",
                                       candidate_name(from));
    }
}
