/* oclmux report */
#include "cli/report.h"

#include <unistd.h>

#include "base/process.h"
#include "check/check.h"
#include "cli/stored.h"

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

uint64_t report_imbalance(const struct totals *totals)
{
    uint64_t sum = 0;
    FOR_EACH (rank, &totals->ranks)
        sum += rank_load(totals, rank);
    return report_share(rank_load(totals, totals->ranks.item), sum / totals->ranks.count, 100);
}

const char *report_error_name(cl_int status)
{
    TEXT(text);
    render_error(&text, status);
    return status ? keep_text(&text) : "NULL";
}

static bool may_be_running(const struct process *process)
{
    return process_exists(process->who.pid) && strcmp(process->who.host, process_host_name()) == 0;
}

int verb_report(const struct options *options)
{
    struct recording recording;
    struct report report = {.recording = &recording};
    stored_open(&recording, options, false);
    for (const struct event *event; (event = recording_next(&recording));) {
        struct process *process = event->process;
        bool ends = event->kind == EVENT_END;
        if (ends && !process->exited && !reader_has_gaps(process) && !may_be_running(process))
            check_death(&report.findings, process, NULL, true);
        check_event(&report.findings, event);
        totals_event(&report.totals, event, model_update(event));
        if (ends)
            model_free(process);
    }
    totals_settle(&report.totals);
    findings_settle(&report.findings, &options->suppressions);
    struct sink sink = sink_open(NULL, STDOUT_FILENO);
    if (options->json)
        report_json(&report, &(struct json){.out = &sink.text});
    else
        report_text(&report, &sink.text, cli_colour(sink.fd));
    sink_close(&sink);
    totals_free(&report.totals);
    findings_free(&report.findings);
    return stored_close(&recording);
}
