/* oclmux report */
#include <unistd.h>

#include "cli/report_changes.h"
#include "cli/report_json.h"
#include "cli/report_text.h"
#include "cli/stored.h"

struct reading {
    struct recording recording;
    struct report report;
};

static void take(void *consumer, const struct step *step)
{
    report_take(consumer, step);
}

static void read_report(struct reading *reading, const char *folder, const struct options *options)
{
    struct recording *recording = &reading->recording;
    struct report *report = &reading->report;
    stored_open(recording, folder, options, false);
    *report = (struct report){
        recording,
        .totals.window = {recording->start + options->from_ns,
                          options->to_ns ? recording->start + options->to_ns : UINT64_MAX,
                          options->range}};
    loop_run(&(struct loop){recording, DETAIL_ALL, report, take});
    report_settle(report, &options->suppressions);
    const struct totals *totals = &report->totals;
    if (options->range && !totals->window.has_seen_range)
        cli_fail(EXIT_FAILURE,
                 "%s has no range named %s; without --range, the report lists its ranges", folder,
                 options->range);
    if (options->from_ns > totals->last - totals->first)
        cli_fail(EXIT_FAILURE, "%s ends after %s, before --from", folder,
                 cli_duration(totals->last - totals->first));
}

static int close_report(struct reading *reading)
{
    report_free(&reading->report);
    return stored_close(&reading->recording);
}

int verb_report(const struct options *options)
{
    struct reading first;
    struct reading second;
    const char *other = options->operands[1];
    if (options->to_ns && options->to_ns <= options->from_ns)
        cli_fail(EXIT_USAGE, "--to must come after --from");
    read_report(&first, options->operands[0], options);
    if (other)
        read_report(&second, other, options);
    struct sink sink = sink_open(options->output, STDOUT_FILENO);
    struct json json = {.out = &sink.text};
    if (other && options->json)
        report_changes_json(&first.report, &second.report, &json);
    else if (other)
        report_changes_text(&first.report, &second.report, &sink.text, options->all);
    else if (options->json)
        report_json(&first.report, &json);
    else
        report_text(&first.report, &sink.text, options->all, cli_colour(sink.fd));
    sink_close(&sink);
    int status = close_report(&first);
    return other && close_report(&second) ? EXIT_FAILURE : status;
}
