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
    totals_settle(&report->totals);
    findings_settle(&report->check.findings, suppressions);
}

void report_free(struct report *report)
{
    totals_free(&report->totals);
    check_free(&report->check);
}

uint64_t report_share(uint64_t part, uint64_t whole, unsigned scale)
{
    return whole ? (uint64_t)SMALLER((double)part / (double)whole * scale + 0.5, 1e18) : 0;
}

uint64_t report_bandwidth(const struct transfer_total *transfer)
{
    return transfer->timed_ns
               ? report_share(transfer->timed_bytes, transfer->timed_ns, SECOND)
               : report_share(transfer->blocking_bytes, transfer->blocking_ns, SECOND);
}

uint64_t report_launches_missed(const struct kernel_total *kernel)
{
    const struct timing *sampled = &kernel->sampled;
    return timing_missed(&kernel->whole) +
           (sampled->timed ? timing_missed(sampled) : sampled->commands);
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
    return report_share(report_rank_load(totals, totals->ranks.item), sum / totals->ranks.count,
                        100);
}

const char *report_error_name(cl_int status)
{
    TEXT(text);
    render_error(&text, status);
    return status ? keep_text(&text) : "NULL";
}
