#include "cli/report_changes.h"

#include <inttypes.h>

#include "cli/table.h"
#include "report/changes.h"

static const char *ratio_text(uint64_t before, uint64_t after)
{
    uint64_t percent = share_of(after, before, 100);
    if (!before || !after)
        return "";
    return percent < 100 ? keep_format("-%" PRIu64 "%%", 100 - percent)
                         : keep_format("+%" PRIu64 "%%", percent - 100);
}

static const char *counts_text(const struct change *change)
{
    if (change->before.count == change->after.count)
        return change->after.count ? keep_format("%" PRIu64, change->after.count) : "";
    return keep_format("%" PRIu64 " to %" PRIu64, change->before.count, change->after.count);
}

static void add_table(const struct table *table, const changes_t *changes, const char *what)
{
    if (!table_begin(table, changes->count))
        return;
    cli_line(table->out, "%10s %10s %8s  %-12s %16s  %s", "before", "after", "change", "", "count",
             what);
    for (size_t i = 0; i < table_rows(table, changes->count); i++) {
        const struct change *change = &changes->item[i];
        cli_line(table->out, "%10s %10s %8s  %-12s %16s  %s",
                 change->verdict == ADDED ? "" : cli_duration(change->before.ns),
                 change->verdict == REMOVED ? "" : cli_duration(change->after.ns),
                 ratio_text(change->before.ns, change->after.ns),
                 changes_verdict_name(change->verdict), counts_text(change), change->name);
    }
    table_end(table, changes->count);
}

void report_changes_text(const struct report *before, const struct report *after, struct text *out,
                         bool all_rows)
{
    struct changes changes = changes_between(&before->totals, &after->totals);
    const struct table table = {out, all_rows};
    cli_line(out, "%s took %s, and %s took %s (%s)", before->recording->folder,
             cli_duration(report_elapsed(before)), after->recording->folder,
             cli_duration(report_elapsed(after)),
             ratio_text(report_elapsed(before), report_elapsed(after)));
    add_table(&table, &changes.activities, "the host's time");
    add_table(&table, &changes.kernels,
              changes.has_device_times ? "kernel, on the device"
                                       : "kernel, enqueued and waited for");
    if (changes.kernels.count && !changes.has_device_times)
        cli_line(out, "For the time that kernels ran, record both with --device-time.");
    add_table(&table, &changes.transfers, "transfer");
    add_table(&table, &changes.ranges, "range");
    add_table(&table, &changes.calls, "call");
    changes_free(&changes);
}

static void add_measure(struct json *json, const char *key, const struct measure *measure,
                        bool exists)
{
    if (!exists) {
        json_null(json, key);
        return;
    }
    json_open(json, key, '{');
    json_uint(json, "count", measure->count);
    json_uint(json, "total_ns", measure->ns);
    json_close(json, '}');
}

static void add_changes(struct json *json, const char *key, const changes_t *changes)
{
    json_open(json, key, '[');
    FOR_EACH (change, changes) {
        json_open(json, NULL, '{');
        json_string(json, "name", change->name);
        json_string(json, "verdict", changes_verdict_name(change->verdict));
        add_measure(json, "before", &change->before, change->verdict != ADDED);
        add_measure(json, "after", &change->after, change->verdict != REMOVED);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void add_recording(struct json *json, const char *key, const struct report *report)
{
    json_open(json, key, '{');
    json_string(json, "folder", report->recording->folder);
    json_uint(json, "elapsed_ns", report_elapsed(report));
    json_strings(json, "losses", &report->recording->notes);
    json_close(json, '}');
}

void report_changes_json(const struct report *before, const struct report *after, struct json *json)
{
    struct changes changes = changes_between(&before->totals, &after->totals);
    json_open(json, NULL, '{');
    add_recording(json, "before", before);
    add_recording(json, "after", after);
    json_bool(json, "device_times", changes.has_device_times);
    add_changes(json, "time", &changes.activities);
    add_changes(json, "kernels", &changes.kernels);
    add_changes(json, "transfers", &changes.transfers);
    add_changes(json, "ranges", &changes.ranges);
    add_changes(json, "calls", &changes.calls);
    json_close(json, '}');
    changes_free(&changes);
}
