#include "replay/inspection.h"

#include "replay/outside.h"
#include "replay/written.h"

/* Only a launch that came to no good end in the program either is known to be at fault. */
static void take_failure(struct inspection *inspection, const struct run *run)
{
    struct inquiry *all = &inspection->inquiry;
    if (all->replay.launch->outcome == OUTCOME_DONE || run->building ||
        (run->end != RUN_CRASHED && run->end != RUN_FAILED)) {
        inquiry_omit(all, run->reason);
        return;
    }
    inspection->inspected++;
    struct finding *finding = inquiry_accuse(all, FINDING_KERNEL_FAULT, 0);
    if (!finding)
        return;
    findings_explain_crash(all->findings, finding);
    progress_describe_fault(finding, inquiry_name(all), inquiry_name(all));
    finding->detail = keep_format("run again by itself, %s\n%s", run->reason,
                                  inquiry_sizes_text(all->replay.launch));
}

/* Returns whether it got done. */
static bool run_between_guards(struct inspection *inspection, size_t poisoned, struct text *result)
{
    struct inquiry *all = &inspection->inquiry;
    const struct run run = guarded_run(&all->guarded, poisoned, result);
    if (run.end != RUN_DONE)
        take_failure(inspection, &run);
    FOR_EACH (breach, &all->guarded.breaches)
        outside_report_write(all, breach);
    return run.end == RUN_DONE;
}

static uint64_t key_of(const struct inspection *inspection, const struct captures *captures,
                       const struct captured_launch *launch)
{
    return launch_key_if_sure(&inspection->clashes.doubts->keys, captures->process->pid,
                              launch->kernel, launch->number);
}

static bool load(struct inspection *inspection, struct captures *captures,
                 const struct captured_launch *launch)
{
    struct inquiry *all = &inspection->inquiry;
    TEXT(reason);
    all->process = captures->process;
    all->guarded.replay = &all->replay;
    all->guarded.worker = &inspection->worker;
    if (replay_load(&all->replay, captures, launch, &reason))
        return true;
    inquiry_omit(all, text_get(&reason));
    return false;
}

void inspection_take(struct inspection *inspection, struct captures *captures,
                     const struct captured_launch *launch)
{
    struct inquiry *all = &inspection->inquiry;
    uint64_t key = key_of(inspection, captures, launch);
    if (launch->outcome == OUTCOME_REFUSED || !load(inspection, captures, launch))
        return;
    unwritten_begin(&inspection->unwritten, &all->replay, blanks_of(inspection->blanks, key));
    if (!run_between_guards(inspection, NO_GUARD, &all->plain))
        return;
    FOR_EACH (view, &all->replay.views)
        written_look_at_read_only(all, view);
    /* What a kernel reads where it also writes is no news. */
    if (!all->guarded.breaches.count) {
        if (!run_between_guards(inspection, EVERY_GUARD, &all->poisoned))
            return;
        if (!all->guarded.breaches.count)
            outside_look_for_reads(all);
    }
    unwritten_look_for_reads(&inspection->unwritten, all);
    written_look_for_special(all);
    inspection->inspected++;
}

void inspection_settle_doubts(struct inspection *inspection, struct captures *captures,
                              const struct captured_launch *launch)
{
    struct inquiry *all = &inspection->inquiry;
    uint64_t key = key_of(inspection, captures, launch);
    if (key && launch->outcome == OUTCOME_DONE && clashes_want(&inspection->clashes, key) &&
        load(inspection, captures, launch) &&
        guarded_run(&all->guarded, NO_GUARD, &all->plain).end == RUN_DONE)
        clashes_take(&inspection->clashes, all, key);
}

void inspection_free(struct inspection *inspection)
{
    worker_stop(&inspection->worker);
    inquiry_free(&inspection->inquiry);
    unwritten_free(&inspection->unwritten);
    clashes_free(&inspection->clashes);
}
