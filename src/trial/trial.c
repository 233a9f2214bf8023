#include "trial/trial.h"

#include <dlfcn.h>
#include <errno.h>

#include "base/log.h"
#include "base/sandbox.h"
#include "loader/arrange.h"
#include "loader/loader.h"
#include "trial/client.h"
#include "trial/killers.h"
#include "trial/marks.h"
#include "trial/retrial.h"
#include "trial/state.h"

enum { DEFAULT_TIMEOUT = 60 };

static struct {
    const char *path; /* NULL if this process leaves no marks */
    struct program program;
    struct mark of_start;
    struct mark of_waking[CANDIDATES_LIMIT]; /* by driver */
} marking;

static void note_step(const struct driver *driver)
{
    mark_note(marking.of_start, marking.program, driver);
}

static void ignore_step(const struct driver *driver UNUSED)
{
}

static void begin_waking(const struct driver *driver)
{
    int error = errno;
    struct mark *mark = &marking.of_waking[driver - loader.driver];
    *mark = mark_take(sandbox_is_strict_now() ? NULL : marking.path);
    mark_note(*mark, marking.program, driver);
    errno = error;
}

static void end_waking(const struct driver *driver)
{
    int error = errno;
    mark_drop(marking.of_waking[driver - loader.driver]);
    errno = error;
}

static uint64_t timeout_ns(void)
{
    const struct setting_value *timeout = &settings[SETTING_PROBE_TIMEOUT];
    return timeout->text ? timeout->number : DEFAULT_TIMEOUT * SECOND;
}

/* NULL if there is to be a trial, or else why not. */
static const char *why_no_trial(void)
{
    uint64_t mode = settings[SETTING_PROBE].number;
    if (!loader.count || mode == PROBE_NEVER || env_privileged())
        return "none";
    if (mode != PROBE_ALWAYS && sandbox_is_strict())
        return "none, as a sandbox may forbid what it needs";
    return NULL;
}

static const char *settle(struct client *client, struct plan *plan)
{
    client->helper = config_tree_private("probe");
    if (!client->helper)
        return "none, as the helper is not beside the library";
    marking.path = marks_path();
    marking.program = program_self();
    FD(marks) = state_open(marking.path, false);
    struct losses losses =
        marks_survey(marks, marking.program, loader.driver, loader.count, plan->timeout_ns);
    client->latest_loss = losses.latest;
    const char *outcome = client_settle(client, plan);
    if (!retrial_correct(plan, loader.driver, client->needs, marking.program, losses.suspect))
        return outcome;
    marks_settle(marks, marking.program, loader.driver, loader.count);
    return keep_format("%s, and in a copy of the program", outcome);
}

/* If a driver did otherwise than in the trial, what it depends on has changed. */
static bool went_as_planned(const struct plan *plan)
{
    FOR_EACH_ENTRY (each, plan) {
        const struct driver *driver = &loader.driver[each->driver];
        if (each->fate.verdict != VERDICT_PENDING && !driver->program_clash &&
            each->fate.verdict != driver->candidate->verdict)
            return false;
    }
    return true;
}

const char *trial_load_drivers(struct needs needs)
{
    static const struct driver_watcher during_start = {note_step, ignore_step};
    static const struct driver_watcher afterwards = {begin_waking, end_waking};
    static struct plan plan;
    static struct driver *order[CANDIDATES_LIMIT];
    struct client client = {.drivers = loader.driver, .needs = needs};
    plan_propose(&plan, loader.driver, loader.count);
    plan.timeout_ns = timeout_ns();
    plan.overlap = !sandbox_is_strict();
    marking.path = NULL;
    const char *outcome = why_no_trial();
    if (!outcome)
        outcome = settle(&client, &plan);
    log_debug("trial load: %s", outcome);
    plan_apply(&plan, loader.driver, order);

    marking.of_start = mark_take(marking.path);
    driver_watcher = &during_start;
    load_drivers(order, plan.count, plan.overlap);
    client_release_helper(&client);
    load_device_counts(order, plan.count, needs);
    if (!went_as_planned(&plan))
        client_forget_plan(&client);
    arrange_platforms(needs);
    driver_watcher = marking.path ? &afterwards : NULL;
    mark_drop(marking.of_start);
    client_dismiss_helper(&client);
    dlerror(); /* Our failed look-ups are not the program's. */
    return outcome;
}

void trial_condemn_killers(const char *program)
{
    static struct killers killers;
    if (!marking.path)
        return;
    killers_read(&killers, program_at(program));
    for (const struct driver *each = loader.driver; each < loader.driver + loader.count; each++) {
        const struct killer *killer = killers_find(&killers, each);
        if (!killer)
            continue;
        const struct plan_entry entry = {.fate = killer->fate, .beside_program = true};
        plan_condemn(each->candidate, &entry, killer->timeout_ns);
    }
}

const struct driver *trial_suspect(const char *program)
{
    FD(marks) = state_open(marking.path, false);
    return marks_survey(marks, program_at(program), loader.driver, loader.count, timeout_ns())
        .suspect;
}
