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

static void add_kernel(struct json *json, const struct kernel_total *kernel)
{
    json_string(json, "name", kernel->name);
    json_uint(json, "launches", kernel->enqueue.count);
    json_uint(json, "not_timed", report_launches_missed(kernel));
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
    json_uint(json, "commands", device->timing.commands);
    json_uint(json, "timed", device->timing.timed);
    json_uint(json, "not_timed", timing_missed(&device->timing));
    json_uint(json, "busy_ns", device->busy);
    json_fixed(json, "busy_share", report_share(device->busy, device->window, 1000), 3);
    json_bool(json, "estimated", device->estimated);
}

static void add_rank(struct json *json, const struct rank_total *rank)
{
    json_uint(json, "rank", (uint64_t)rank->rank);
    json_uint(json, "run", rank->run);
    json_string(json, "host", rank->host);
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

static void add_transfers(struct json *json, const struct totals *totals)
{
    json_open(json, "transfers", '[');
    for (size_t i = 0; i < DIRECTIONS; i++) {
        const struct transfer_total *transfer = &totals->transfers[i];
        if (!transfer->count)
            continue;
        json_open(json, NULL, '{');
        json_string(json, "direction", direction_names[i]);
        json_uint(json, "count", transfer->count);
        json_uint(json, "bytes", transfer->bytes);
        json_uint(json, "bytes_per_second", report_bandwidth(transfer));
        json_string(json, "timed_by",
                    transfer->timed_ns      ? "device"
                    : transfer->blocking_ns ? "blocking calls"
                                            : NULL);
        json_close(json, '}');
    }
    json_close(json, ']');
}

#define ADD_ALL(name, add) \
    json_open(json, #name, '['); \
    FOR_EACH (each, &totals->name) { \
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
    json_uint(json, "elapsed_ns", totals->last - totals->first);
    json_uint(json, "builds", totals->builds);
    json_uint(json, "build_ns", totals->build_ns);
    json_uint(json, "timed_one_in", totals->sample);
    json_bool(json, "partial", totals->partial);
    json_string(json, "clocks", recording_clocks(report->recording));
    ADD_ALL(calls, add_call);
    ADD_ALL(kernels, add_kernel);
    add_transfers(json, totals);
    ADD_ALL(devices, add_device);
    ADD_ALL(ranks, add_rank);
    if (totals->ranks.count) {
        json_uint(json, "slowest_rank", (uint64_t)totals->ranks.item->rank);
        json_fixed(json, "imbalance", report_imbalance(totals), 2);
    }
    ADD_ALL(errors, add_error);
    findings_json(&report->check.findings, json);
    json_strings(json, "losses", losses);
    json_close(json, '}');
}
