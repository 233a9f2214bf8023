#include "cli/report_text.h"

#include <inttypes.h>

#include "check/output.h"
#include "cli/report_summary.h"

static const char *quantiles(const struct histogram *time)
{
    return keep_format("%9s %9s", cli_duration(histogram_quantile(time, 50)),
                       cli_duration(histogram_quantile(time, 99)));
}

/* For a row in which `timed` commands count, and `missed` ones do not. */
static const char *missed_text(uint64_t timed, uint64_t missed)
{
    return timed && missed ? keep_format(" (without %" PRIu64 " that were not timed)", missed) : "";
}

static void add_kernel(struct text *out, const struct kernel_total *kernel, bool timed,
                       uint64_t all)
{
    const struct histogram *time = timed ? &kernel->device : &kernel->enqueue;
    uint64_t total = timed ? kernel_device_time(kernel) : time->total;
    const char *about = timed && timing_is_estimate(&kernel->sampled) ? "~" : "";
    cli_line(out, "%10s %4s %9" PRIu64 " %19s %9s %9s  %s, %s%s",
             time->count ? keep_format("%s%s", about, cli_duration(total)) : "not timed",
             time->count ? table_percent(total, all) : "", kernel->enqueue.count,
             time->count ? quantiles(time) : "", cli_size(kernel->private_bytes),
             cli_size(kernel->local_bytes), kernel_label(kernel),
             *kernel->size.global ? kernel_size_text(kernel) : "a task",
             missed_text(kernel->device.count, kernel_launches_missed(kernel)));
}

static void add_kernels(const struct table *table, const struct totals *totals)
{
    size_t count = totals->kernels.all.count;
    if (!table_begin(table, count))
        return;
    bool timed = totals->kernels.all.item->device.count;
    uint64_t all = timed ? totals_kernel_time(totals) : 0;
    FOR_EACH (kernel, &totals->kernels.all)
        all += timed ? 0 : kernel->enqueue.total;
    cli_line(table->out, "%10s %4s %9s %9s %9s %9s %9s  %s", timed ? "on device" : "to enqueue", "",
             "launches", "median", "p99", "private", "local", "kernel, global size by local size");
    for (size_t i = 0; i < table_rows(table, count); i++)
        add_kernel(table->out, &totals->kernels.all.item[i], timed, all);
    table_end(table, count);
    if (!timed)
        cli_line(table->out, "%s",
                 totals->sample ? "No kernel was timed: the program never waited for one, or the "
                                  "driver gives no real times."
                                : "For the time that kernels ran, record with --device-time.");
}

static void add_directions(const struct table *table, const struct traffic *traffic)
{
    uint64_t most = 0;
    for (size_t i = 0; i < DIRECTIONS; i++)
        most = LARGER(most, traffic->directions[i].bytes);
    if (!table_begin(table, most > 0))
        return;
    cli_line(table->out, "%10s %10s %10s %19s  %s", "bytes", "", "count", "bandwidth", "direction");
    for (size_t i = 0; i < DIRECTIONS; i++) {
        const struct direction_total *total = &traffic->directions[i];
        uint64_t bandwidth = direction_bandwidth(total);
        const char *rate =
            keep_format("%s%s/s", total->timed_ns && total->timed_bytes < total->bytes ? "~" : "",
                        cli_size(bandwidth));
        if (total->count)
            cli_line(table->out, "%10s %s %10" PRIu64 " %19s  %s%s", cli_size(total->bytes),
                     table_bar(total->bytes, most), total->count, bandwidth ? rate : "not timed",
                     direction_names[i],
                     bandwidth && !total->timed_ns ? " (by its blocking calls, waits included)"
                                                   : "");
    }
}

static void add_transfers(const struct table *table, const struct traffic *traffic)
{
    if (!table_begin(table, traffic->all.count))
        return;
    cli_line(table->out, "%10s %10s %10s  %s", "bytes", "time", "count",
             "buffer, direction and place");
    for (size_t i = 0; i < table_rows(table, traffic->all.count); i++) {
        const struct transfer_total *transfer = &traffic->all.item[i];
        cli_line(table->out, "%10s %10s %10" PRIu64 "  %s, %s, by %s", cli_size(transfer->bytes),
                 transfer_time(transfer) ? cli_duration(transfer_time(transfer)) : "not timed",
                 transfer->count, transfer_buffer_text(transfer),
                 direction_names[transfer->direction], site_text(&transfer->site));
    }
    table_end(table, traffic->all.count);
}

static void add_ranges(const struct table *table, const struct totals *totals)
{
    size_t count = totals->window.ranges.count;
    if (!table_begin(table, count))
        return;
    cli_line(table->out, "%10s %4s %9s %9s %9s %9s %9s %10s  %s", "time", "", "count", "median",
             "p99", "on device", "launches", "moved", "range");
    for (size_t i = 0; i < table_rows(table, count); i++) {
        const struct range_total *range = &totals->window.ranges.item[i];
        cli_line(table->out, "%10s %4s %9" PRIu64 " %s %9s %9" PRIu64 " %10s  %s",
                 cli_duration(range->time.total),
                 table_percent(range->time.total, totals_time(totals)), range->time.count,
                 quantiles(&range->time), range->device_ns ? cli_duration(range->device_ns) : "",
                 range->launches, cli_size(range->bytes), range->name);
    }
    table_end(table, count);
}

static const char *device_label(const struct report *report, const struct device_total *device)
{
    const char *label = keep_format("device#%u %s", device->number, device->name);
    if (!device->place)
        return label;
    return keep_format("%s (%s%s%s)", label, device->place,
                       report->recording->hosts > 1 ? " on " : "",
                       report->recording->hosts > 1 ? device->host : "");
}

static void add_devices(const struct table *table, const struct report *report)
{
    const struct totals *totals = &report->totals;
    size_t count = totals->devices.all.count;
    if (!table_begin(table, count))
        return;
    cli_line(table->out, "%10s %10s %10s %19s  %s", "busy", "", "commands", "share", "device");
    for (size_t i = 0; i < table_rows(table, count); i++) {
        const struct device_total *device = &totals->devices.all.item[i];
        const char *about = device->estimated ? "~" : "";
        bool timed = device->timing.timed;
        cli_line(table->out, "%10s %s %10" PRIu64 " %19s  %s%s",
                 timed ? keep_format("%s%s", about, cli_duration(device->busy)) : "not timed",
                 table_bar(device->busy, device->window), device->timing.commands,
                 timed ? keep_format("%s%s", about, table_percent(device->busy, device->window))
                       : "",
                 device_label(report, device),
                 missed_text(device->timing.timed, timing_missed(&device->timing)));
    }
    table_end(table, count);
    if (!totals->partial)
        cli_line(table->out, "Peak device memory: %s%s.", cli_size(totals->peak_memory),
                 totals->processes > 1 ? " in one process" : "");
}

static void add_calls(const struct table *table, const struct totals *totals)
{
    if (!table_begin(table, totals->calls.count))
        return;
    cli_line(table->out, "%10s %10s %10s %9s %9s  %s", "time", "", "count", "median", "p99",
             "call");
    for (size_t i = 0; i < table_rows(table, totals->calls.count); i++) {
        const struct call_total *call = &totals->calls.item[i];
        cli_line(table->out, "%10s %s %10" PRIu64 " %s  %s", cli_duration(call->time.total),
                 table_bar(call->time.total, totals->calls.item->time.total), call->time.count,
                 quantiles(&call->time), call->name);
    }
    table_end(table, totals->calls.count);
}

static void add_ranks(const struct table *table, const struct report *report)
{
    const struct totals *totals = &report->totals;
    if (!table_begin(table, totals->ranks.count))
        return;
    const struct rank_total *slowest = totals->ranks.item;
    const char *measure = slowest->device ? "on device" : "in calls";
    cli_line(table->out, "%10s %10s %10s %9s %9s  %s", measure, "", "calls", "waiting", "elapsed",
             "rank");
    for (const struct rank_total *rank = slowest;
         rank < slowest + table_rows(table, totals->ranks.count); rank++)
        cli_line(table->out, "%10s %s %10" PRIu64 " %9s %9s  %d on %s%s%s%s",
                 keep_format("%s%s", slowest->device && totals->sample > 1 ? "~" : "",
                             cli_duration(report_rank_load(totals, rank))),
                 table_bar(report_rank_load(totals, rank), report_rank_load(totals, slowest)),
                 rank->calls, cli_duration(rank->waiting), cli_duration(rank->elapsed), rank->rank,
                 rank->host, report->recording->runs > 1 ? keep_format(", run %u", rank->run) : "",
                 rank->devices.count ? ", with " : "", strings_join(&rank->devices, " and "));
    table_end(table, totals->ranks.count);
    uint64_t imbalance = report_imbalance(totals);
    if (totals->ranks.count > 1)
        cli_line(table->out,
                 "The slowest is rank %d on %s: its time %s is %" PRIu64 ".%02" PRIu64
                 " times the mean of the %zu ranks.",
                 slowest->rank, slowest->host, measure, imbalance / 100, imbalance % 100,
                 totals->ranks.count);
}

static void add_errors(const struct table *table, const struct totals *totals)
{
    if (!table_begin(table, totals->errors.count))
        return;
    cli_line(table->out, "%10s  %s", "failures", "call and error");
    for (size_t i = 0; i < table_rows(table, totals->errors.count); i++) {
        const struct error_total *error = &totals->errors.item[i];
        cli_line(table->out, "%10" PRIu64 "  %s = %s", error->count, error->call,
                 report_error_name(error->status));
    }
    table_end(table, totals->errors.count);
}

void report_text(const struct report *report, struct text *out, bool all_rows, bool colour)
{
    const struct totals *totals = &report->totals;
    const struct table table = {out, all_rows};
    report_summary(report, &table);
    add_kernels(&table, totals);
    add_directions(&table, &totals->traffic);
    add_transfers(&table, &totals->traffic);
    add_ranges(&table, totals);
    add_devices(&table, report);
    add_calls(&table, totals);
    add_ranks(&table, report);
    add_errors(&table, totals);
    if (table_begin(&table, report->check.findings.all.count)) {
        findings_print(&report->check.findings, out, colour);
        findings_print_count(&report->check.findings, out);
    }
}
