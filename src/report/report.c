#include "report/report.h"

#include "base/process.h"
#include "format/render.h"

static bool may_be_running(const struct process *process)
{
    return process_exists(process->who.pid) && strcmp(process->who.host, process_host_name()) == 0;
}

void report_take(struct report *report, const struct step *step)
{
    const struct process *process = step->event->process;
    if (UNLIKELY(step->event->kind == EVENT_END) && !process->exited &&
        !process_has_gaps(process) && !may_be_running(process))
        check_death(&report->check, process, NULL, true);
    check_take(&report->check, step);
    totals_take(&report->totals, step);
}

void report_settle(struct report *report, const struct strings *suppressions)
{
    advice_give(&report->totals, &report->advice);
    totals_settle(&report->totals);
    findings_settle(&report->check.findings, suppressions);
}

void report_free(struct report *report)
{
    totals_free(&report->totals);
    VECTOR_FREE(&report->advice);
    check_free(&report->check);
}

uint64_t report_elapsed(const struct report *report)
{
    const struct totals *totals = &report->totals;
    if (totals->window.range)
        return totals_time(totals) / LARGER(totals->processes, 1);
    return window_share(&totals->window, totals->first, totals->last);
}

uint64_t report_offset(const struct report *report, uint64_t ns)
{
    return ns - SMALLER(ns, report->recording->start);
}

const char *report_gap_cause(const struct gap_total *gap)
{
    const struct episode *cause = &gap->cause;
    if (gap->cause_ns < gap->ns / 4 || !cause->call)
        return "the host made many short calls";
    const char *share = keep_format("%u%% of it", (unsigned)share_of(gap->cause_ns, gap->ns, 100));
    const char *place = site_text(&gap->site);
    if (cause->activity == ACTIVITY_HOST)
        return keep_format("the host ran its own code for %s, most before %s by %s", share,
                           cause->call, place);
    if (cause->activity == ACTIVITY_WAITING)
        return keep_format("the host was waiting too, in %s by %s; a driver may compile or "
                           "allocate at a first use",
                           cause->call, place);
    return keep_format("the host was %s for %s, most in %s by %s",
                       cause->activity == ACTIVITY_BUILDING ? "building" : "in calls", share,
                       cause->call, place);
}

uint64_t report_rank_load(const struct totals *totals, const struct rank_total *rank)
{
    return totals->ranks.item[0].device ? rank->device : rank->in_calls;
}

uint64_t report_imbalance(const struct totals *totals)
{
    uint64_t sum = 0;
    FOR_EACH (rank, &totals->ranks)
        sum += report_rank_load(totals, rank);
    return share_of(report_rank_load(totals, totals->ranks.item), sum / totals->ranks.count, 100);
}

const char *report_error_name(cl_int status)
{
    TEXT(text);
    render_error(&text, status);
    return status ? keep_text(&text) : "NULL";
}
