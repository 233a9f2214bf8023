#include "check/check.h"

#include "check/endings.h"
#include "check/errors.h"
#include "check/leaks.h"
#include "check/lent_memory.h"
#include "check/lifetimes.h"
#include "check/trespasses.h"

enum { UNGUARDED_LIMIT = 32 };

static struct checker *checker_of(const struct check *check, const struct process *process)
{
    return process->index < check->checkers.count ? check->checkers.item[process->index] : NULL;
}

void check_expect_faults(struct check *check, const char *rules)
{
    coverage_expect_faults(&check->coverage, &check->findings, rules);
}

static void take_enter(struct check *check, struct checker *checker, const struct event *event)
{
    check->coverage.saw_call = true;
    *checker_blame(checker, event->open) = NULL;
    /* With calls missing, nothing can be concluded about lifetimes. */
    if (!process_skips_calls(event->process))
        lifetimes_inspect(checker, event->open);
}

/* A launch that is added to a command buffer is none, but it takes a number as one. */
static bool is_work(const struct open_call *open)
{
    return api_has_role(open->call.is, ROLES_WORK) ||
           (open->call.is->group == GROUP_COMMANDS && open->layout->kernel >= 0);
}

static NEVER_INLINE void take_work(struct check *check, struct checker *checker,
                                   const struct open_call *open)
{
    hazards_take(&checker->hazards, open);
    lent_memory_take_command(checker);
    blanks_take_command(&check->blanks, checker);
}

static void take_leave(struct check *check, struct checker *checker, const struct open_call *open)
{
    if (UNLIKELY(open->call.tag & TAG_INJECTED))
        coverage_take_injected(&check->coverage, &open->call);
    if (UNLIKELY(call_failed(&open->call)))
        errors_explain(checker, open);
    else if (api_has_role(open->call.is, ROLES_NAMING))
        errors_take_success(checker, open);
    if (is_work(open) && !process_has_gaps(checker->model->process))
        take_work(check, checker, open);
}

static void take_unguarded(struct check *check, const char *what)
{
    if (check->unguarded.count < UNGUARDED_LIMIT && !strings_have(&check->unguarded, what))
        strings_add(&check->unguarded, keep_string(what));
}

static void take_fact(struct check *check, struct checker *checker, const struct event *event)
{
    const struct fact *fact = &event->fact;
    switch (fact->key) {
    case FACT_UNTRACED:
        coverage_take_unknown_function(&check->coverage, &check->findings,
                                       process_fact_name(event->process, fact));
        break;
    case FACT_SOURCE_CHANGED:
    case FACT_HOST_POINTER_CHANGED:
        lent_memory_take_fact(checker, event);
        break;
    case FACT_LOOK:
    case FACT_LOOK_ENDED:
    case FACT_LOOK_FAILED:
        progress_take_fact(&checker->progress, event->process, fact);
        break;
    case FACT_TRESPASS:
        trespasses_take_fact(checker, fact);
        break;
    case FACT_UNGUARDED:
        take_unguarded(check, process_fact_name(event->process, fact));
        break;
    default:
        break;
    }
}

static void take_end(struct check *check, struct checker *checker, const struct process *process)
{
    progress_fault(&checker->progress, &check->findings, process);
    errors_end(checker);
    if (process->exited && !process_has_gaps(process)) {
        hazards_end(&checker->hazards);
        leaks_report(&check->findings, checker->model);
    }
    checker_free(checker);
    check->checkers.item[process->index] = NULL;
}

void check_take(struct check *check, const struct step *step)
{
    const struct event *event = step->event;
    if (UNLIKELY(event->kind == EVENT_BEGIN)) {
        *MUST_AT(&check->checkers, event->process->index) =
            checker_new(&check->findings, &check->doubts, step->model);
        return;
    }
    struct checker *checker = check->checkers.item[event->process->index];
    if (event->kind == EVENT_ENTER)
        take_enter(check, checker, event);
    else if (event->kind == EVENT_LEAVE)
        take_leave(check, checker, event->open);
    else if (event->kind == EVENT_FACT)
        take_fact(check, checker, event);
    else if (event->kind == EVENT_END)
        take_end(check, checker, event->process);
}

void check_death(struct check *check, const struct process *process, const char *how,
                 bool is_mistake)
{
    endings_death(checker_of(check, process), how, is_mistake);
}

bool check_hang(struct check *check, const struct process *process, uint64_t deadline,
                uint64_t patience)
{
    struct checker *checker = checker_of(check, process);
    return checker && endings_hang(checker, deadline, patience);
}

void check_account_for_unseen(struct check *check, const struct recording *recording,
                              const char *no_call)
{
    coverage_judge(&check->coverage, &check->findings, recording, no_call);
}

void check_free(struct check *check)
{
    findings_free(&check->findings);
    map_free(&check->doubts.keys.threads);
    VECTOR_FREE(&check->doubts.all);
    blanks_free(&check->blanks);
    coverage_free(&check->coverage);
    VECTOR_FREE(&check->checkers);
}
