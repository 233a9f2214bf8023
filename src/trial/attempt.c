#include "trial/attempt.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/flag.h"
#include "base/process.h"
#include "loader/devices.h"

#define TICK (2 * MILLISECOND)
#define LONGEST_TICK (50 * MILLISECOND)
#define LONGEST_EXIT (2 * SECOND)

/* Shared with the child. */
struct progress {
    /* Time in which the parent has been running too, so it stands still while a job is frozen. */
    _Atomic uint64_t clock;
    _Atomic uint64_t last_step; /* when any step began or ended */
    struct report {
        _Atomic uint64_t busy_since; /* 0 between steps */
        atomic_bool on_worker, short_of_tasks;
        uint8_t verdict;
    } of_driver[CANDIDATES_LIMIT];
    size_t devices;
    struct flag done;
};

static const struct attempt *own_attempt; /* in the child */

static struct report *report_of(const struct driver *driver)
{
    return &own_attempt->progress->of_driver[driver - own_attempt->drivers];
}

static void begin_step(const struct driver *driver)
{
    uint64_t now = own_attempt->progress->clock;
    own_attempt->progress->last_step = now;
    report_of(driver)->on_worker = process_thread_id() != getpid();
    report_of(driver)->busy_since = now;
}

static void end_step(const struct driver *driver)
{
    own_attempt->progress->last_step = own_attempt->progress->clock;
    report_of(driver)->busy_since = 0;
}

void attempt_note_shortage(void)
{
    for (size_t i = 0; own_attempt && i < CANDIDATES_LIMIT; i++)
        if (own_attempt->progress->of_driver[i].busy_since)
            own_attempt->progress->of_driver[i].short_of_tasks = true;
}

static void finish_driver(const struct attempt *attempt, struct driver *driver)
{
    for (size_t i = 0; i < driver->platform_count; i++) {
        struct platform *platform = &driver->platform[i];
        attempt->progress->devices += platform->counts.total;
        if (attempt->needs.descriptions)
            devices_describe(&(struct shown){.platform = &platform, .count = 1});
    }
    if (attempt->dwell_ns) {
        begin_step(driver);
        sleep_ns(attempt->dwell_ns);
        end_step(driver);
    }
    report_of(driver)->verdict = (uint8_t)driver->candidate->verdict;
}

static _Noreturn void run_child(const struct attempt *attempt, const struct plan *plan)
{
    static const struct driver_watcher watcher = {begin_step, end_step};
    static struct driver *order[CANDIDATES_LIMIT];
    sigset_t none;
    sigemptyset(&none);
    setpgid(0, 0);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    own_attempt = attempt;
    driver_watcher = &watcher;
    plan_apply(plan, attempt->drivers, order);
    FOR_EACH_ENTRY (each, plan)
        if (each->starved)
            candidate_judge(attempt->drivers[each->driver].candidate, VERDICT_DISABLED, NULL);
    if (plan->count == 1)
        order[0]->elder = NULL;
    struct needs needs = attempt->needs;
    needs.counts |= plan->after_death != 0;
    load_drivers(order, plan->count, plan->overlap);
    load_device_counts(order, plan->count, needs);
    for (size_t i = 0; i < plan->count; i++)
        finish_driver(attempt, order[i]);
    flag_raise(&attempt->progress->done);
    for (;;)
        pause();
}

/* How the child ended, if it did not finish. */
struct ending {
    struct fate fate;
    struct plan_entry *culprit; /* NULL if no driver was at work */
    size_t at_work;
};

/* The driver that has been at work for longest is the first to run out of time. */
static uint64_t find_culprit(const struct progress *progress, struct plan *plan,
                             struct ending *ending)
{
    uint64_t earliest = progress->last_step;
    *ending = (struct ending){0};
    FOR_EACH_ENTRY (each, plan) {
        uint64_t since = progress->of_driver[each->driver].busy_since;
        if (since && (!ending->at_work++ || since < earliest)) {
            ending->culprit = each;
            earliest = since;
        }
    }
    return earliest;
}

/* Returns whether the child finished. */
static bool watch(const struct attempt *attempt, struct plan *plan, struct ending *ending)
{
    struct progress *progress = attempt->progress;
    uint64_t last = now_ns();
    while (!flag_await_briefly(&progress->done, TICK)) {
        int status = 0;
        pid_t changed = waitpid(attempt->child, &status, WNOHANG | WUNTRACED | __WALL);
        uint64_t since = find_culprit(progress, plan, ending);
        if (changed < 0) {
            ending->culprit = NULL;
            return false;
        }
        if (changed && !WIFSTOPPED(status)) {
            ending->fate = (struct fate){VERDICT_CRASHED,
                                         (uint8_t)(WIFSIGNALED(status) ? WTERMSIG(status) : 0),
                                         (uint8_t)WEXITSTATUS(status)};
            return progress->done.raised;
        }
        if (progress->clock - since > plan->timeout_ns) {
            ending->fate = (struct fate){VERDICT_TIMED_OUT};
            return false;
        }
        /* It has a process group of its own, which a job's SIGCONT may miss. */
        if (changed)
            kill(attempt->child, SIGCONT);
        uint64_t now = now_ns();
        progress->clock += SMALLER(now - last, LONGEST_TICK);
        last = now;
    }
    return true;
}

/* Schedulers, users and the kernel send these to processes that have done nothing wrong. */
static bool comes_from_outside(int signal)
{
    return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP ||
           signal == SIGQUIT || signal == SIGUSR1 || signal == SIGUSR2 || signal == SIGXCPU;
}

/* Changes the plan so that the next attempt gets further. False if there is no such change. */
static bool learn(struct attempt *attempt, struct plan *plan, const struct ending *ending)
{
    struct plan_entry *culprit = ending->culprit;
    if (!culprit)
        return false;
    const struct report *report = &attempt->progress->of_driver[culprit->driver];
    bool hung = ending->fate.verdict == VERDICT_TIMED_OUT;
    bool by_chance = hung ? attempt->doubts_hangs : comes_from_outside(ending->fate.signal);
    if (by_chance && !attempt->excused[culprit->driver]) {
        attempt->excused[culprit->driver] = true;
    } else if (ending->at_work > 1) {
        bool overlapped = plan->overlap;
        plan->overlap = false;
        return overlapped;
    } else if (report->on_worker && !hung) {
        culprit->same_thread = true;
    } else {
        culprit->starved = report->short_of_tasks;
        culprit->fate = culprit->starved ? (struct fate){VERDICT_PENDING} : ending->fate;
        plan->overlap = true; /* It may have been the only obstacle. */
    }
    return true;
}

static void take_verdicts(struct attempt *attempt, struct plan *plan)
{
    attempt->devices = attempt->progress->devices;
    FOR_EACH_ENTRY (each, plan) {
        const struct report *report = &attempt->progress->of_driver[each->driver];
        each->starved |= report->short_of_tasks && report->verdict != VERDICT_LOADED;
        each->fate.verdict = each->starved ? VERDICT_PENDING : report->verdict;
    }
}

static bool start_child(struct attempt *attempt, const struct plan *plan)
{
    struct progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (progress == MAP_FAILED)
        return false;
    progress->clock = 1;
    attempt->progress = progress;
    pid_t child = attempt->split();
    if (child == 0)
        run_child(attempt, plan);
    if (child < 0)
        return false;
    setpgid(child, child);
    attempt->child = child;
    return true;
}

static bool has_driver_to_try(const struct plan *plan)
{
    FOR_EACH_ENTRY (each, plan)
        if (!fate_is_fatal(each->fate) && !each->starved)
            return true;
    return false;
}

bool attempt_settle(struct attempt *attempt, struct plan *plan)
{
    attempt_end(attempt);
    while (has_driver_to_try(plan)) {
        struct ending ending = {0};
        if (start_child(attempt, plan) && watch(attempt, plan, &ending)) {
            take_verdicts(attempt, plan);
            break;
        }
        bool learnt = learn(attempt, plan, &ending);
        attempt_end(attempt);
        if (!learnt)
            return false;
    }
    return true;
}

void attempt_end(struct attempt *attempt)
{
    if (attempt->child) {
        /* A child that is stuck in the kernel is not waited for long. */
        uint64_t began = now_ns();
        kill(-attempt->child, SIGKILL);
        for (pid_t ended; (ended = waitpid(-attempt->child, NULL, WNOHANG | __WALL)) >= 0 &&
                          now_ns() - began < LONGEST_EXIT;)
            if (!ended)
                sleep_ns(MILLISECOND / 10);
    }
    if (attempt->progress)
        munmap(attempt->progress, sizeof *attempt->progress);
    attempt->child = 0;
    attempt->progress = NULL;
}
