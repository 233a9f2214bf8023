#include "cli/report_text.h"

#include <inttypes.h>

#include "check/output.h"
#include "cli/cli.h"

enum { ROWS_SHOWN = 20, RANKS_SHOWN = 8, BAR_WIDTH = 10 };

static const char *bar(uint64_t part, uint64_t whole)
{
    return keep_format("%-*.*s", BAR_WIDTH,
                       (int)SMALLER(report_share(part, whole, BAR_WIDTH), BAR_WIDTH), "##########");
}

static void add_rest(struct text *out, size_t count, size_t shown)
{
    if (count > shown)
        cli_line(out, "and %zu more, which --json lists", count - shown);
}

static const char *quantiles(const struct histogram *time)
{
    return keep_format("%9s %9s", cli_duration(histogram_quantile(time, 50)),
                       cli_duration(histogram_quantile(time, 99)));
}

static void add_calls(struct text *out, const struct totals *totals)
{
    cli_line(out, "%10s %10s %10s %9s %9s  %s", "time", "", "count", "median", "p99", "call");
    for (size_t i = 0; i < SMALLER(totals->calls.count, ROWS_SHOWN); i++) {
        const struct call_total *call = &totals->calls.item[i];
        cli_line(out, "%10s %s %10" PRIu64 " %s  %s", cli_duration(call->time.total),
                 bar(call->time.total, totals->calls.item->time.total), call->time.count,
                 quantiles(&call->time), call->name);
    }
    add_rest(out, totals->calls.count, ROWS_SHOWN);
}

/* For a row in which `timed` commands count, and `missed` ones do not. */
static const char *missed_text(uint64_t timed, uint64_t missed)
{
    return timed && missed ? keep_format(" (without %" PRIu64 " that were not timed)", missed) : "";
}

static void add_kernels(struct text *out, const struct totals *totals)
{
    const struct kernel_total *top = totals->kernels.item;
    bool timed = top->device.count;
    cli_line(out, "%10s %10s %10s %9s %9s %9s %9s  %s", timed ? "on device" : "to enqueue", "",
             "launches", "median", "p99", "private", "local", "kernel");
    for (const struct kernel_total *kernel = top;
         kernel < top + SMALLER(totals->kernels.count, ROWS_SHOWN); kernel++) {
        const struct histogram *time = timed ? &kernel->device : &kernel->enqueue;
        uint64_t total = timed ? kernel_device_time(kernel) : time->total;
        const char *shown =
            !time->count
                ? "not timed"
                : keep_format("%s%s", timed && timing_is_estimate(&kernel->sampled) ? "~" : "",
                              cli_duration(total));
        cli_line(out, "%10s %s %10" PRIu64 " %19s %9s %9s  %s%s", shown,
                 bar(total, timed ? kernel_device_time(top) : top->enqueue.total),
                 kernel->enqueue.count, time->count ? quantiles(time) : "",
                 cli_size(kernel->private_bytes), cli_size(kernel->local_bytes), kernel->name,
                 missed_text(kernel->device.count, report_launches_missed(kernel)));
    }
    add_rest(out, totals->kernels.count, ROWS_SHOWN);
    if (!timed)
        cli_line(out, "%s",
                 totals->sample ? "No kernel was timed: the program never waited for one, or the "
                                  "driver gives no real times."
                                : "For the time that kernels ran, record with --device-time.");
}

static void add_transfers(struct text *out, const struct totals *totals)
{
    uint64_t most = 0;
    for (size_t i = 0; i < DIRECTIONS; i++)
        most = LARGER(most, totals->transfers[i].bytes);
    if (most)
        text_format(out, "\n%10s %10s %10s %19s  %s\n", "bytes", "", "count", "bandwidth",
                    "direction");
    for (size_t i = 0; most && i < DIRECTIONS; i++) {
        const struct transfer_total *transfer = &totals->transfers[i];
        uint64_t bandwidth = report_bandwidth(transfer);
        const char *rate = keep_format(
            "%s%s/s", transfer->timed_ns && transfer->timed_bytes < transfer->bytes ? "~" : "",
            cli_size(bandwidth));
        if (transfer->count)
            cli_line(out, "%10s %s %10" PRIu64 " %19s  %s%s", cli_size(transfer->bytes),
                     bar(transfer->bytes, most), transfer->count, bandwidth ? rate : "not timed",
                     direction_names[i],
                     bandwidth && !transfer->timed_ns ? " (by its blocking calls, waits included)"
                                                      : "");
    }
}

static void add_devices(struct text *out, const struct totals *totals)
{
    cli_line(out, "%10s %10s %10s %19s  %s", "busy", "", "commands", "share", "device");
    FOR_EACH (device, &totals->devices) {
        const char *about = device->estimated ? "~" : "";
        cli_line(out, "%10s %s %10" PRIu64 " %19s  %s",
                 device->timing.timed ? keep_format("%s%s", about, cli_duration(device->busy))
                                      : "not timed",
                 bar(device->busy, device->window), device->timing.commands,
                 device->timing.timed ? keep_format("%s%" PRIu64 "%%", about,
                                                    report_share(device->busy, device->window, 100))
                                      : "",
                 keep_format("device#%u %s%s", device->number, device->name,
                             missed_text(device->timing.timed, timing_missed(&device->timing))));
    }
}

static void add_ranks(struct text *out, const struct report *report)
{
    const struct totals *totals = &report->totals;
    const struct rank_total *slowest = totals->ranks.item;
    const char *measure = slowest->device ? "on device" : "in calls";
    cli_line(out, "%10s %10s %10s %9s %9s  %s", measure, "", "calls", "waiting", "elapsed", "rank");
    for (const struct rank_total *rank = slowest;
         rank < slowest + SMALLER(totals->ranks.count, RANKS_SHOWN); rank++)
        cli_line(out, "%10s %s %10" PRIu64 " %9s %9s  %d on %s%s",
                 keep_format("%s%s", slowest->device && totals->sample > 1 ? "~" : "",
                             cli_duration(report_rank_load(totals, rank))),
                 bar(report_rank_load(totals, rank), report_rank_load(totals, slowest)),
                 rank->calls, cli_duration(rank->waiting), cli_duration(rank->elapsed), rank->rank,
                 rank->host, report->recording->runs > 1 ? keep_format(", run %u", rank->run) : "");
    add_rest(out, totals->ranks.count, RANKS_SHOWN);
    uint64_t imbalance = report_imbalance(totals);
    if (totals->ranks.count > 1)
        cli_line(out,
                 "The slowest is rank %d on %s: its time %s is %" PRIu64 ".%02" PRIu64
                 " times the mean of the %zu ranks.",
                 slowest->rank, slowest->host, measure, imbalance / 100, imbalance % 100,
                 totals->ranks.count);
}

static void add_errors(struct text *out, const struct totals *totals)
{
    cli_line(out, "%10s  %s", "failures", "call and error");
    for (size_t i = 0; i < SMALLER(totals->errors.count, ROWS_SHOWN); i++) {
        const struct error_total *error = &totals->errors.item[i];
        cli_line(out, "%10" PRIu64 "  %s = %s", error->count, error->call,
                 report_error_name(error->status));
    }
    add_rest(out, totals->errors.count, ROWS_SHOWN);
}

/* Whether a section has rows; if so, it is set off by a blank line. */
static bool has_rows(struct text *out, size_t count)
{
    if (count)
        text_char(out, '\n');
    return count;
}

void report_text(const struct report *report, struct text *out, bool colour)
{
    const struct totals *totals = &report->totals;
    cli_line(out, "%" PRIu64 " calls by %" PRIu64 " process%s in %s; %" PRIu64 " build%s took %s",
             totals->call_count, totals->processes, totals->processes == 1 ? "" : "es",
             cli_duration(totals->last - totals->first), totals->builds,
             totals->builds == 1 ? "" : "s", cli_duration(totals->build_ns));
    if (totals->partial)
        cli_line(out, "Only some calls were selected for recording.");
    if (totals->sample > 1)
        cli_line(out, "One command in %u was timed on the device; ~ marks an estimate.",
                 totals->sample);
    if (recording_clocks(report->recording))
        cli_line(out, "%s.", recording_clocks(report->recording));
    if (has_rows(out, totals->calls.count))
        add_calls(out, totals);
    if (has_rows(out, totals->kernels.count))
        add_kernels(out, totals);
    add_transfers(out, totals);
    if (has_rows(out, totals->devices.count))
        add_devices(out, totals);
    if (has_rows(out, totals->ranks.count))
        add_ranks(out, report);
    if (has_rows(out, totals->errors.count))
        add_errors(out, totals);
    if (has_rows(out, report->check.findings.all.count)) {
        findings_print(&report->check.findings, out, colour);
        findings_print_count(&report->check.findings, out);
    }
}
