#include "probe/attempt.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "loader/devices.h"

/* Shared with the child. */
struct progress {
    _Atomic uint64_t busy[CANDIDATES_LIMIT];
    uint8_t verdict[CANDIDATES_LIMIT];
    atomic_bool done;
};

static _Noreturn void load(struct driver *drivers, const struct plan *plan, uint64_t linger_ns,
                           struct progress *progress)
{
    static struct driver *order[CANDIDATES_LIMIT];
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    plan_apply(plan, drivers, order);
    for (size_t i = 0; i < plan->count; i++)
        order[i]->busy = &progress->busy[i];
    if (plan->count == 1)
        order[0]->elder = NULL;
    drivers_load(order, plan->count, plan->overlap);
    for (size_t i = 0; i < plan->count; i++) {
        driver_count_devices(order[i]);
        *order[i]->busy = now_ns();
        for (size_t p = 0; p < order[i]->platform_count; p++)
            devices_describe(&(struct shown){&(struct platform *){&order[i]->platform[p]}, 1});
        if (linger_ns)
            sleep_ns(linger_ns);
        *order[i]->busy = 0;
        progress->verdict[i] = (uint8_t)order[i]->from->verdict;
    }
    progress->done = true;
    _exit(0);
}

/* Waits for the child to end, or returns the step that has run out of time. */
static struct plan_step *watch(pid_t child, struct plan *plan, const struct progress *progress,
                               int *status)
{
    sigset_t ended;
    sigemptyset(&ended);
    sigaddset(&ended, SIGCHLD);
    const struct timespec tick = timespec_of(20 * MILLISECOND);
    while (waitpid(child, status, WNOHANG) == 0) {
        for (size_t i = 0; i < plan->count; i++) {
            uint64_t since = progress->busy[i];
            if (since && now_ns() - since > plan->timeout_ns)
                return &plan->step[i];
        }
        sigtimedwait(&ended, NULL, &tick);
    }
    return NULL;
}

static enum attempt judge(struct plan *plan, const struct progress *progress,
                          struct plan_step *late, int status)
{
    struct plan_step *culprit = late;
    size_t at_work = 0;
    for (size_t i = 0; i < plan->count; i++) {
        if (progress->done)
            plan->step[i].verdict = progress->verdict[i];
        if (progress->busy[i] && !at_work++ && !late)
            culprit = &plan->step[i];
    }
    if (progress->done || !culprit)
        return progress->done ? ATTEMPT_DONE : ATTEMPT_FAILED;
    if (at_work > 1)
        return ATTEMPT_UNCLEAR;
    culprit->verdict = late ? VERDICT_TIMED_OUT : VERDICT_CRASHED;
    culprit->signal = (uint8_t)(WIFSIGNALED(status) ? WTERMSIG(status) : 0);
    culprit->status = (uint8_t)WEXITSTATUS(status);
    return ATTEMPT_CASUALTY;
}

enum attempt attempt(struct driver *drivers, struct plan *plan, uint64_t linger_ns)
{
    struct progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = progress == MAP_FAILED ? -1 : fork();
    if (child < 0)
        return ATTEMPT_FAILED;
    if (child == 0)
        load(drivers, plan, linger_ns, progress);
    int status = 0;
    struct plan_step *late = watch(child, plan, progress, &status);
    enum attempt result = judge(plan, progress, late, status);
    /* Whatever the drivers started goes too. A child stuck in the kernel is not waited for long. */
    kill(-child, SIGKILL);
    for (int i = 0; i < 200 && waitpid(-1, NULL, WNOHANG) >= 0; i++)
        sleep_ns(MILLISECOND);
    munmap(progress, sizeof *progress);
    return result;
}
