#include "trial/stay.h"

#include <pthread.h>

#include "base/flag.h"
#include "base/status.h"

enum { STREAMS = 3, SPARE_TASKS = 2 };

static void *idle(void *flag)
{
    flag_await(flag);
    return NULL;
}

/* Limits on tasks come from rlimits and cgroups, and count other processes too. So we try. */
static bool has_room_for(size_t tasks)
{
    struct flag enough = {0};
    pthread_t *threads = calloc(tasks, sizeof *threads);
    size_t made = 0;
    while (threads && made < tasks && pthread_create(&threads[made], NULL, idle, &enough) == 0)
        made++;
    flag_raise(&enough);
    for (size_t i = 0; i < made; i++)
        pthread_join(threads[i], NULL);
    free(threads);
    return made == tasks;
}

static size_t tasks_wanted(const struct attempt *attempt, const struct plan *plan)
{
    TEXT(status);
    status_read(keep_format("%d", attempt->child), &status);
    size_t tasks = status_number(&status, "Threads") + SPARE_TASKS;
    FOR_EACH_ENTRY (each, plan)
        tasks += attempt->drivers[each->driver].candidate->key[DRIVER_CONCURRENT].number != 0;
    return tasks;
}

/* A driver holds its device, or a lock on it, by a descriptor. */
static bool holds_files(const struct attempt *attempt)
{
    struct strings files = {0};
    return !folder_list(keep_format("/proc/%d/fd", attempt->child), "", &files) ||
           files.count > STREAMS;
}

/* The catalogue's drivers all serve several processes at once. */
static bool has_unknown_driver(const struct attempt *attempt, const struct plan *plan)
{
    FOR_EACH_ENTRY (each, plan)
        if (each->fate.verdict == VERDICT_LOADED &&
            !attempt->drivers[each->driver].candidate->key[DRIVER_NAMES].text)
            return true;
    return false;
}

/* Drivers of FPGA boards, for one, give their device to the first process alone. */
static bool serves_a_second_process(const struct attempt *first, const struct plan *plan,
                                    uint64_t took_ns)
{
    struct attempt second = {first->drivers, first->needs, first->split};
    struct plan again = *plan;
    again.timeout_ns = SMALLER(plan->timeout_ns, 2 * took_ns + 200 * MILLISECOND);
    bool same = attempt_settle(&second, &again) && second.devices == first->devices &&
                memcmp(again.entry, plan->entry, plan->count * sizeof *plan->entry) == 0;
    attempt_end(&second);
    return same;
}

bool stay_is_harmless(const struct attempt *attempt, const struct plan *plan, uint64_t took_ns)
{
    FOR_EACH_ENTRY (each, plan)
        if (each->starved)
            return false;
    if (!attempt->child || !has_room_for(tasks_wanted(attempt, plan)))
        return false;
    return !has_unknown_driver(attempt, plan) || !holds_files(attempt) ||
           serves_a_second_process(attempt, plan, took_ns);
}

bool stay_is_useful(const struct attempt *attempt, const struct plan *plan)
{
    return has_unknown_driver(attempt, plan) || holds_files(attempt);
}
