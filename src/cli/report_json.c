#include "cli/report_json.h"

#include "check/output.h"

static void add_times(struct json *json, const struct histogram *time, uint64_t total)
{
    json_uint(json, "count", time->count);
    json_uint(json, "total_ns", total);
    json_uint(json, "median_ns", histogram_quantile(time, 50));
    json_uint(json, "p99_ns", histogram_quantile(time, 99));
}

static void add_call(struct json *json, const struct call_total *call)
{
    json_string(json, "name", call->name);
    add_times(json, &call->time, call->time.total);
    json_uint(json, "errors", call->errors);
}

static void add_sizes(struct json *json, const char *key, const uint64_t *sizes)
{
    json_open(json, key, '[');
    for (size_t d = 0; d < MAX_DIMS && sizes[d]; d++)
        json_uint(json, NULL, sizes[d]);
    json_close(json, ']');
}

static void add_kernel(struct json *json, const struct kernel_total *kernel)
{
    json_string(json, "name", kernel->name);
    json_uint(json, "program", kernel->program);
    findings_site_json(&kernel->site, json);
    add_sizes(json, "global", kernel->size.global);
    add_sizes(json, "local", kernel->size.local);
    json_bool(json, "sizes_vary", kernel->sizes_vary);
    json_uint(json, "launches", kernel->enqueue.count);
    json_uint(json, "not_timed", kernel_launches_missed(kernel));
    json_uint(json, "private_bytes", kernel->private_bytes);
    json_uint(json, "local_bytes", kernel->local_bytes);
    json_open(json, "enqueue", '{');
    add_times(json, &kernel->enqueue, kernel->enqueue.total);
    json_close(json, '}');
    if (!kernel->device.count) {
        json_null(json, "device");
        return;
    }
    json_open(json, "device", '{');
    add_times(json, &kernel->device, kernel_device_time(kernel));
    json_bool(json, "estimated", timing_is_estimate(&kernel->sampled));
    json_close(json, '}');
}

static void add_device(struct json *json, const struct device_total *device)
{
    json_string(json, "name", device->name);
    json_uint(json, "number", device->number);
    json_string(json, "host", device->host);
    json_string(json, "place", device->place);
    json_uint(json, "commands", device->timing.commands);
    json_uint(json, "timed", device->timing.timed);
    json_uint(json, "not_timed", timing_missed(&device->timing));
    json_uint(json, "busy_ns", device->busy);
    json_fixed(json, "busy_share", share_of(device->busy, device->window, 1000), 3);
    json_bool(json, "estimated", device->estimated);
}

static void add_rank(struct json *json, const struct rank_total *rank)
{
    json_uint(json, "rank", (uint64_t)rank->rank);
    json_uint(json, "run", rank->run);
    json_string(json, "host", rank->host);
    json_strings(json, "devices", &rank->devices);
    json_uint(json, "calls", rank->calls);
    json_uint(json, "in_calls_ns", rank->in_calls);
    json_uint(json, "waiting_ns", rank->waiting);
    json_uint(json, "device_ns", rank->device);
    json_uint(json, "elapsed_ns", rank->elapsed);
}

static void add_error(struct json *json, const struct error_total *error)
{
    json_string(json, "call", error->call);
    json_string(json, "error", report_error_name(error->status));
    json_uint(json, "count", error->count);
}

static void add_directions(struct json *json, const struct totals *totals)
{
    json_open(json, "transfers", '[');
    for (size_t i = 0; i < DIRECTIONS; i++) {
        const struct direction_total *transfer = &totals->traffic.directions[i];
        if (!transfer->count)
            continue;
        json_open(json, NULL, '{');
        json_string(json, "direction", direction_names[i]);
        json_uint(json, "count", transfer->count);
        json_uint(json, "bytes", transfer->bytes);
        json_uint(json, "bytes_per_second", direction_bandwidth(transfer));
        json_string(json, "timed_by",
                    transfer->timed_ns      ? "device"
                    : transfer->blocking_ns ? "blocking calls"
                                            : NULL);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void add_transfer(struct json *json, const struct transfer_total *transfer)
{
    json_string(json, "buffer", transfer_buffer_text(transfer));
    json_string(json, "direction", direction_names[transfer->direction]);
    json_string(json, "call", transfer->call);
    findings_site_json(&transfer->site, json);
    json_uint(json, "count", transfer->count);
    json_uint(json, "bytes", transfer->bytes);
    json_uint(json, "total_ns", transfer_time(transfer));
}

static void add_range(struct json *json, const struct range_total *range)
{
    json_string(json, "name", range->name);
    add_times(json, &range->time, range->time.total);
    json_uint(json, "device_ns", range->device_ns);
    json_uint(json, "launches", range->launches);
    json_uint(json, "transfers", range->transfers);
    json_uint(json, "bytes", range->bytes);
}

static void add_advice(struct json *json, const struct advice *advice)
{
    json_string(json, "kind", advice_kind_name(advice->kind));
    json_string(json, "message", advice->message);
    findings_site_json(&advice->site, json);
    json_uint(json, "at_stake_ns", advice->ns);
    json_uint(json, "count", advice->count);
    json_string(json, "fix", advice->fix);
}

static void add_time(struct json *json, const struct totals *totals)
{
    static const char *const keys[ACTIVITIES] = {
        [ACTIVITY_BUILDING] = "building_ns",       [ACTIVITY_TRANSFERS] = "transfers_ns",
        [ACTIVITY_WAITING] = "waiting_ns",         [ACTIVITY_LAUNCHING] = "launching_ns",
        [ACTIVITY_OTHER_CALLS] = "other_calls_ns", [ACTIVITY_HOST] = "host_ns",
    };
    json_open(json, "time", '{');
    for (enum activity activity = 0; activity < ACTIVITIES; activity++)
        json_uint(json, keys[activity], totals->activities.ns[activity]);
    json_uint(json, "device_kernels_ns", totals_kernel_time(totals));
    json_uint(json, "device_transfers_ns", totals_transfer_time(totals));
    json_close(json, '}');
}

static void add_phases(struct json *json, const struct phases *phases)
{
    if (!phases->processes) {
        json_null(json, "steady_state");
        return;
    }
    json_open(json, "steady_state", '{');
    json_uint(json, "start_up_ns", phases->start_up / phases->processes);
    json_uint(json, "elapsed_ns", phases->steady / phases->processes);
    json_uint(json, "commands", phases->commands / phases->processes);
    if (phases->device_time)
        json_fixed(json, "busy_share", share_of(phases->busy, phases->device_time, 1000), 3);
    else
        json_null(json, "busy_share");
    json_close(json, '}');
}

static void add_gaps(struct json *json, const struct report *report)
{
    json_open(json, "idle_gaps", '[');
    FOR_EACH (gap, &report->totals.devices.gaps) {
        json_open(json, NULL, '{');
        json_uint(json, "start_ns", report_offset(report, gap->start));
        json_uint(json, "ns", gap->ns);
        json_string(json, "device", gap->device);
        json_string(json, "cause", report_gap_cause(gap));
        json_close(json, '}');
    }
    json_close(json, ']');
}

#define ADD_ALL(key, rows, add) \
    json_open(json, key, '['); \
    FOR_EACH (each, rows) { \
        json_open(json, NULL, '{'); \
        add(json, each); \
        json_close(json, '}'); \
    } \
    json_close(json, ']')

void report_json(const struct report *report, struct json *json)
{
    const struct totals *totals = &report->totals;
    const struct strings *losses = &report->recording->notes;
    json_open(json, NULL, '{');
    json_uint(json, "runs", report->recording->only_run ? 1 : report->recording->runs);
    json_uint(json, "processes", totals->processes);
    json_uint(json, "call_count", totals->call_count);
    json_uint(json, "elapsed_ns", report_elapsed(report));
    json_uint(json, "builds", totals->builds);
    json_uint(json, "build_ns", totals->build_ns);
    json_uint(json, "timed_one_in", totals->sample);
    json_bool(json, "partial", totals->partial);
    json_string(json, "clocks", recording_clocks(report->recording));
    if (totals->partial)
        json_null(json, "peak_memory_bytes");
    else
        json_uint(json, "peak_memory_bytes", totals->peak_memory);
    add_time(json, totals);
    add_phases(json, &totals->devices.phases);
    add_gaps(json, report);
    ADD_ALL("advice", &report->advice, add_advice);
    ADD_ALL("calls", &totals->calls, add_call);
    ADD_ALL("kernels", &totals->kernels.all, add_kernel);
    add_directions(json, totals);
    ADD_ALL("transfer_sites", &totals->traffic.all, add_transfer);
    ADD_ALL("ranges", &totals->window.ranges, add_range);
    ADD_ALL("devices", &totals->devices.all, add_device);
    ADD_ALL("ranks", &totals->ranks, add_rank);
    if (totals->ranks.count) {
        json_uint(json, "slowest_rank", (uint64_t)totals->ranks.item->rank);
        json_fixed(json, "imbalance", report_imbalance(totals), 2);
    }
    ADD_ALL("errors", &totals->errors, add_error);
    findings_json(&report->check.findings, json);
    json_strings(json, "losses", losses);
    json_close(json, '}');
}
