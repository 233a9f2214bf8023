#include "trial/retrial.h"

#include "base/unseen.h"
#include "trial/attempt.h"
#include "trial/killers.h"

enum { STATUS_OF_LINKER = 127 }; /* it exits so for an undefined symbol */

static bool is_appealable(const struct plan_entry *entry)
{
    return entry->fate.verdict == VERDICT_CRASHED && !entry->delayed;
}

static bool has_grounds_for_appeal(const struct plan *plan)
{
    bool crashes = false;
    FOR_EACH_ENTRY (each, plan) {
        if (is_appealable(each) && each->fate.status == STATUS_OF_LINKER)
            return true;
        crashes |= is_appealable(each);
    }
    return crashes && program_has_own_libraries();
}

static bool is_believed_hang(const struct killer *killer, struct program program,
                             uint64_t timeout_ns)
{
    return killer->fate.verdict == VERDICT_TIMED_OUT && timeout_ns <= killer->timeout_ns &&
           killer->victim.libraries == program.libraries &&
           clock_ns(CLOCK_REALTIME) - killer->seen < PLAN_HANG_MEMORY * timeout_ns;
}

/* Condemns in `plan` the drivers that killed the program before, in case no copy can be made, and
 * in `copy` those that are not to be tried again yet. Returns whether any is to be. */
static bool recall_killers(struct plan *plan, struct plan *copy, const struct driver *drivers,
                           const struct killers *killers, struct program program)
{
    bool any = false;
    for (size_t i = 0; i < plan->count; i++) {
        struct plan_entry *entry = &plan->entry[i];
        const struct killer *killer = killers_find(killers, &drivers[entry->driver]);
        if (!killer || fate_is_fatal(entry->fate))
            continue;
        if (killer->victim.libraries == program.libraries) {
            entry->fate = killer->fate;
            entry->beside_program = true;
        }
        if (is_believed_hang(killer, program, plan->timeout_ns))
            copy->entry[i] = *entry;
        else
            any = true;
    }
    return any;
}

static void adopt(struct plan_entry *entry, const struct plan_entry *tried, bool has_died)
{
    bool failed_in_helper = fate_is_fatal(entry->fate) && !entry->beside_program;
    if (!fate_is_fatal(tried->fate) && fate_is_fatal(entry->fate)) {
        *entry = (struct plan_entry){.driver = entry->driver};
    } else if (fate_is_fatal(tried->fate) && !failed_in_helper && has_died) {
        entry->fate = tried->fate;
        entry->beside_program = true;
    }
    entry->same_thread |= tried->same_thread;
}

bool retrial_correct(struct plan *plan, struct driver *drivers, struct needs needs,
                     struct program program, bool has_died)
{
    static struct killers killers;
    static struct plan copy;
    static struct attempt attempt;
    killers_read(&killers, program);
    memcpy(&copy, plan, plan_size(plan));
    bool appeal = has_grounds_for_appeal(plan);
    FOR_EACH_ENTRY (each, &copy)
        if (appeal && is_appealable(each))
            each->fate = (struct fate){VERDICT_PENDING};
    has_died |= recall_killers(plan, &copy, drivers, &killers, program);
    if (!has_died && !appeal)
        return false;

    copy.after_death |= has_died;
    attempt = (struct attempt){drivers, needs, unseen_copy, .doubts_hangs = true};
    bool settled = attempt_settle(&attempt, &copy);
    attempt_end(&attempt);
    if (!settled)
        return false;
    plan->overlap &= copy.overlap;
    for (size_t i = 0; i < plan->count; i++) {
        struct plan_entry *entry = &plan->entry[i];
        if (copy.entry[i].beside_program)
            continue;
        adopt(entry, &copy.entry[i], has_died);
        killers_update(&killers, program, &drivers[entry->driver],
                       entry->beside_program ? entry->fate : (struct fate){VERDICT_PENDING},
                       plan->timeout_ns);
    }
    if (has_died)
        killers_write(&killers, program);
    return true;
}
