#include "cli/report_summary.h"

#include <inttypes.h>

enum { GAPS_SHOWN = 3, LEAST_GAP_SHARE = 50 };

static void add_heading(struct text *out, const struct report *report)
{
    const struct totals *totals = &report->totals;
    const struct window *window = &totals->window;
    cli_line(out, "%" PRIu64 " calls by %" PRIu64 " process%s in %s; %" PRIu64 " build%s took %s",
             totals->call_count, totals->processes, totals->processes == 1 ? "" : "es",
             cli_duration(report_elapsed(report)), totals->builds, totals->builds == 1 ? "" : "s",
             cli_duration(totals->build_ns));
    if (window->from > report->recording->start || window->to != UINT64_MAX)
        cli_line(out, "Only the time from %s to %s is counted.",
                 cli_duration(window->from - report->recording->start),
                 cli_duration(SMALLER(window->to, totals->last) - report->recording->start));
    if (window->range)
        cli_line(out, "Only the time inside the range %s is counted.", window->range);
    if (totals->partial)
        cli_line(out,
                 "Only some calls were selected for recording; the others count as the host's.");
    if (totals->sample > 1)
        cli_line(out, "One command in %u was timed on the device; ~ marks an estimate.",
                 totals->sample);
    if (recording_clocks(report->recording))
        cli_line(out, "%s.", recording_clocks(report->recording));
}

static void add_share(struct text *out, const char *about, uint64_t ns, uint64_t whole,
                      const char *what)
{
    cli_line(out, "%10s %s %4s  %s", keep_format("%s%s", about, cli_duration(ns)),
             table_bar(ns, whole), table_percent(ns, whole), what);
}

static void add_activities(struct text *out, const struct totals *totals)
{
    static const char *const words[ACTIVITIES] = {
        [ACTIVITY_BUILDING] = "building programs",     [ACTIVITY_TRANSFERS] = "in transfers",
        [ACTIVITY_WAITING] = "waiting for the device", [ACTIVITY_LAUNCHING] = "launching kernels",
        [ACTIVITY_OTHER_CALLS] = "in other calls",     [ACTIVITY_HOST] = "in the host's own code",
    };
    uint64_t whole = totals_time(totals);
    const char *about = totals->sample > 1 ? "~" : "";
    text_format(out, "\nWhere the time went%s\n",
                totals->processes > 1 ? ", in all processes" : "");
    for (enum activity activity = 0; activity < ACTIVITIES; activity++)
        add_share(out, "", totals->activities.ns[activity], whole, words[activity]);
    if (totals_kernel_time(totals) || totals_transfer_time(totals)) {
        add_share(out, about, totals_kernel_time(totals), whole,
                  "meanwhile, kernels on the device");
        add_share(out, about, totals_transfer_time(totals), whole,
                  "meanwhile, transfers on the device");
    }
}

static void add_phases(struct text *out, const struct totals *totals)
{
    const struct phases *phases = &totals->devices.phases;
    if (!phases->processes)
        return;
    const char *busy =
        phases->device_time
            ? keep_format(", with the device %s%s busy", totals->sample > 1 ? "~" : "",
                          table_percent(phases->busy, phases->device_time))
            : "";
    cli_line(out, "%s took %s; the steady state then ran %" PRIu64 " commands in %s%s.",
             phases->processes > 1 ? "On average, start-up" : "Start-up",
             cli_duration(phases->start_up / phases->processes),
             phases->commands / phases->processes, cli_duration(phases->steady / phases->processes),
             busy);
}

static void add_gaps(struct text *out, const struct report *report)
{
    const struct devices *devices = &report->totals.devices;
    for (size_t i = 0; i < SMALLER(devices->gaps.count, GAPS_SHOWN); i++) {
        const struct gap_total *gap = &devices->gaps.item[i];
        if (gap->ns < report_elapsed(report) / LEAST_GAP_SHARE)
            return;
        if (!i)
            TEXT_LITERAL(out, "\nThe device's longest idle gaps\n");
        cli_line(out, "%10s from %s%s: %s", cli_duration(gap->ns),
                 cli_duration(report_offset(report, gap->start)),
                 gap->rank < 0 ? "" : keep_format(" on rank %d", gap->rank), report_gap_cause(gap));
    }
}

static void add_advice(const struct table *table, const advice_t *all)
{
    if (!table_begin(table, all->count))
        return;
    TEXT_LITERAL(table->out, "Advice, with the most that each could save\n");
    for (const struct advice *advice = all->item;
         advice < all->item + table_rows(table, all->count); advice++) {
        cli_line(table->out, "%10s  %s", cli_duration(advice->ns), advice->message);
        cli_line(table->out, "%12sin %s", "", site_text(&advice->site));
        cli_line(table->out, "%12sfix: %s", "", advice->fix);
    }
    table_end(table, all->count);
}

void report_summary(const struct report *report, const struct table *table)
{
    add_heading(table->out, report);
    add_activities(table->out, &report->totals);
    add_phases(table->out, &report->totals);
    add_advice(table, &report->advice);
    add_gaps(table->out, report);
}
