/* The trial load's helper: finds the order in which the most drivers work, and prints the plan. */
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "loader/trial.h"
#include "probe/attempt.h"

static struct candidate candidates[CANDIDATES_LIMIT];
static struct driver drivers[CANDIDATES_LIMIT];

/* Drops fatal drivers until the rest load. Returns how many work. */
static size_t settle(struct plan *plan)
{
    for (enum attempt result; (result = attempt(drivers, plan, 0)) != ATTEMPT_DONE;) {
        if (result == ATTEMPT_FAILED || (result == ATTEMPT_UNCLEAR && !plan->overlap))
            exit(EXIT_FAILURE);
        if (result == ATTEMPT_UNCLEAR)
            plan->overlap = false;
    }
    size_t working = 0;
    for (size_t i = 0; i < plan->count; i++)
        working += plan->step[i].verdict == VERDICT_LOADED;
    return working;
}

/* A hang is left out: it would cost its timeout again. */
static bool company_may_matter(enum verdict verdict, bool is_first)
{
    return verdict == VERDICT_CRASHED ||
           (!is_first && (verdict == VERDICT_CLASH || verdict == VERDICT_LOAD_FAILED ||
                          verdict == VERDICT_NO_PLATFORM));
}

static struct plan_step alone(const struct plan *plan, uint16_t driver, uint64_t linger_ns)
{
    struct plan own = {.timeout_ns = plan->timeout_ns, .count = 1, .step = {{.driver = driver}}};
    attempt(drivers, &own, linger_ns);
    return own.step[0];
}

/* A driver's own thread may crash while another driver is at work and gets the blame. */
static bool shift_blame(struct plan *plan, struct plan_step *accused, uint64_t took_ns)
{
    for (struct plan_step *other = plan->step; other < plan->step + plan->count; other++) {
        struct plan_step result =
            plan_is_fatal(other)
                ? (struct plan_step){0}
                : alone(plan, other->driver, SMALLER(took_ns, plan->timeout_ns / 2));
        if (result.verdict == VERDICT_CRASHED) {
            *other = result;
            *accused = (struct plan_step){.driver = accused->driver};
            return true;
        }
    }
    return false;
}

static struct plan with_first(const struct plan *plan, size_t at)
{
    struct plan moved = *plan;
    memmove(&moved.step[1], &moved.step[0], at * sizeof *moved.step);
    moved.step[0] = plan->step[at];
    for (size_t i = 0; i < moved.count; i++)
        if (moved.step[i].verdict == VERDICT_CRASHED && moved.step[i].works_alone)
            moved.step[i].verdict = VERDICT_PENDING;
    return moved;
}

static void improve(struct plan *plan)
{
    uint64_t began = now_ns();
    size_t working = settle(plan);
    uint64_t took_ns = now_ns() - began;
    for (size_t i = 0; i < plan->count && plan->count > 1; i++) {
        struct plan_step *step = &plan->step[i];
        if (!company_may_matter(step->verdict, i == 0) ||
            !(step->works_alone = alone(plan, step->driver, 0).verdict == VERDICT_LOADED))
            continue;
        if (step->verdict == VERDICT_CRASHED && shift_blame(plan, step, took_ns)) {
            working = settle(plan);
            continue;
        }
        struct plan moved = with_first(plan, i);
        size_t now_working = settle(&moved);
        if (now_working > working) {
            *plan = moved;
            working = now_working;
        }
    }
}

static bool read_arguments(int count, char **words, struct plan *plan)
{
    if (count < TRIAL_DRIVERS || count > TRIAL_DRIVERS + 2 * CANDIDATES_LIMIT ||
        strcmp(words[TRIAL_VERSION], PACKAGE_VERSION) != 0 ||
        !text_to_uint(words[TRIAL_TIMEOUT], &plan->timeout_ns))
        return false;
    struct strings proposal = strings_split(words[TRIAL_PROPOSAL], " ");
    size_t total = (size_t)(count - TRIAL_DRIVERS) / 2;
    for (size_t i = 0; i < total && total == proposal.count; i++) {
        char *numbers = words[TRIAL_DRIVERS + 2 * i];
        struct candidate *from = &candidates[i];
        from->step = (enum step)strtol(numbers, &numbers, 10);
        from->key[DRIVER_CONCURRENT].number = strtoul(numbers, &numbers, 10);
        size_t elder = strtoul(numbers, NULL, 10);
        from->family = from->path = words[TRIAL_DRIVERS + 2 * i + 1];
        stat(from->path, &from->file);
        drivers[i].from = from;
        drivers[i].elder = elder < i ? &drivers[elder] : NULL;
        plan->step[plan->count++] = (struct plan_step){
            .driver = (uint16_t)strtoul(proposal.item[i], NULL, 10),
            .verdict = strchr(proposal.item[i], ':') ? VERDICT_TIMED_OUT : VERDICT_PENDING,
        };
    }
    return plan_is_valid(plan, total);
}

int main(int count, char **words)
{
    static struct plan plan = {.overlap = true};
    if (!read_arguments(count, words, &plan)) {
        fputs("This is oclmux's helper for trial loads. Try `oclmux doctor`.\n", stderr);
        return 2;
    }
    sigset_t ended;
    sigemptyset(&ended);
    sigaddset(&ended, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_SETMASK, &ended, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    /* Drivers that link to libOpenCL get the library that they will get in the program. */
    dlopen(words[TRIAL_LIBRARY], RTLD_LAZY | RTLD_GLOBAL);
    improve(&plan);
    _exit(!file_write_all(STDOUT_FILENO, &plan, sizeof plan));
}
