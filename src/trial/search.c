#include "trial/search.h"

#include "trial/stay.h"

/* Drops fatal drivers until the rest load, and counts those that work. */
static bool settle(struct search *search, struct plan *plan, size_t *working)
{
    uint64_t began = now_ns();
    if (!attempt_settle(&search->attempt, plan))
        return false;
    search->took_ns = now_ns() - began;
    search->can_stay = stay_is_harmless(&search->attempt, plan, search->took_ns);
    if (!search->can_stay)
        attempt_end(&search->attempt);
    *working = 0;
    FOR_EACH_ENTRY (each, plan)
        *working += each->fate.verdict == VERDICT_LOADED;
    return true;
}

static bool lacks_hardware(const struct candidate *candidate)
{
    struct strings patterns = strings_split(candidate->key[DRIVER_NODES].text, ":");
    for (size_t i = 0; i < patterns.count; i++)
        if (path_glob(patterns.item[i]).count)
            return false;
    return patterns.count;
}

/* A hang is left out: it would cost its timeout again. */
static bool company_may_matter(const struct search *search, const struct plan_entry *entry,
                               bool is_first)
{
    switch (entry->fate.verdict) {
    case VERDICT_CRASHED:
        return true;
    case VERDICT_CLASH:
    case VERDICT_LOAD_FAILED:
        return !is_first;
    case VERDICT_NO_PLATFORM:
        return !is_first && !lacks_hardware(search->attempt.drivers[entry->driver].candidate);
    default:
        return false;
    }
}

static struct fate alone(const struct search *search, const struct plan *plan, uint16_t driver,
                         uint64_t dwell_ns)
{
    const struct attempt *model = &search->attempt;
    struct attempt attempt = {model->drivers, model->needs, model->split, dwell_ns};
    struct plan own = {.timeout_ns = plan->timeout_ns, .count = 1, .entry = {{.driver = driver}}};
    /* Sorting asks for devices only in company. */
    own.after_death = plan->after_death || model->needs.sorting;
    attempt_settle(&attempt, &own);
    attempt_end(&attempt);
    return own.entry[0].fate;
}

/* A driver's own thread may crash while another driver is at work and gets the blame. */
static bool shift_blame(const struct search *search, struct plan *plan, struct plan_entry *accused)
{
    uint64_t dwell_ns = SMALLER(search->took_ns, plan->timeout_ns / 2);
    FOR_EACH_ENTRY (other, plan) {
        if (fate_is_fatal(other->fate) || other->starved)
            continue;
        struct fate fate = alone(search, plan, other->driver, dwell_ns);
        if (fate.verdict == VERDICT_CRASHED) {
            *other = (struct plan_entry){other->driver, fate, .delayed = true};
            *accused = (struct plan_entry){.driver = accused->driver};
            return true;
        }
    }
    return false;
}

static struct plan with_first(const struct plan *plan, size_t at)
{
    struct plan moved = *plan;
    memmove(&moved.entry[1], &moved.entry[0], at * sizeof *moved.entry);
    moved.entry[0] = plan->entry[at];
    FOR_EACH_ENTRY (each, &moved)
        if (each->fate.verdict == VERDICT_CRASHED && each->works_alone)
            each->fate = (struct fate){VERDICT_PENDING};
    return moved;
}

bool search_best_plan(struct search *search, struct plan *plan)
{
    size_t working;
    if (!settle(search, plan, &working))
        return false;
    for (size_t i = 0; i < plan->count && plan->count > 1; i++) {
        struct plan_entry *entry = &plan->entry[i];
        if (!company_may_matter(search, entry, i == 0))
            continue;
        entry->works_alone = alone(search, plan, entry->driver, 0).verdict == VERDICT_LOADED;
        if (!entry->works_alone)
            continue;
        if (entry->fate.verdict == VERDICT_CRASHED && shift_blame(search, plan, entry)) {
            if (!settle(search, plan, &working))
                return false;
            continue;
        }
        struct plan moved = with_first(plan, i);
        size_t now_working;
        if (settle(search, &moved, &now_working) && now_working > working) {
            *plan = moved;
            working = now_working;
        }
    }
    return true;
}
