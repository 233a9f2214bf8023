#include "cli/sampling.h"

#include <inttypes.h>

#include "cli/folders.h"
#include "config/environment.h"
#include "config/settings.h"

#define SAMPLE "*:new,*:1-2,*:16,*:256,*:4096,*:65536"
#define SAMPLE_LIMIT (UINT64_C(1) << 30)
/* The sample may take this long, or twice as long as the program did. */
#define SAMPLE_TIME (30 * SECOND)
enum { OMISSIONS_SHOWN = 5 };

static void ask_for_sample(const struct live *live)
{
    setenv("OCL_CAPTURE", SAMPLE, 1);
    /* The recording must not run out of room for its sake. */
    uint64_t room = folders_room_in(live->recording.folder) / 4;
    if (!settings[SETTING_CAPTURE_LIMIT].text)
        setenv("OCL_CAPTURE_LIMIT", keep_format("%" PRIu64, LARGER(SMALLER(room, SAMPLE_LIMIT), 1)),
               1);
}

void sampling_prepare(struct sampling *sampling, const struct live *live, struct check *check,
                      const struct options *options, void (*waiting)(void))
{
    sampling->live = live;
    sampling->is_chosen = !setting_is_off(settings[SETTING_CAPTURE].text);
    sampling->unguarded = &check->unguarded;
    sampling->inspection = (struct inspection){
        .blanks = &check->blanks,
        .inquiry.findings = &check->findings,
        .clashes.doubts = &check->doubts,
        .worker = {cli_library(), WORKER_SAME, options->hang_ns, waiting},
    };
    launch_list_parse(sampling->is_chosen ? settings[SETTING_CAPTURE].text : SAMPLE,
                      &sampling->list);
    check->doubts.keys.captured = &sampling->list;
    check->blanks.are_wanted = settings[SETTING_FILL].number == FILL_NONE;
    chosen_open(&sampling->chosen, live->recording.folder, true, NULL, options);
    sampling->chosen.captures.keeps_files = true;
    sampling->chosen.since = clock_ns(CLOCK_REALTIME);
    setenv(ENV_GUARDS, "1", 0);
    if (!sampling->is_chosen)
        ask_for_sample(live);
}

/* Returns whether there is one. */
static bool fetch(struct sampling *sampling)
{
    if (!sampling->waiting)
        sampling->waiting = chosen_next(&sampling->chosen);
    return sampling->waiting;
}

static void inspect_waiting(struct sampling *sampling)
{
    inspection_take(&sampling->inspection, &sampling->chosen.captures, sampling->waiting);
    sampling->waiting = NULL;
}

/* A launch is stored as its call returns, and the checker must have seen that. */
static void let_checker_catch_up(const struct sampling *sampling)
{
    for (uint64_t found = now_ns(); sampling->live->recording.horizon < found;) {
        sleep_ns(MILLISECOND / 2);
        sampling->inspection.worker.waiting();
    }
}

void sampling_work(struct sampling *sampling)
{
    const struct live *live = sampling->live;
    struct inspection *inspection = &sampling->inspection;
    while (live && !live->over && fetch(sampling)) {
        const struct captured_launch *launch = sampling->waiting;
        if (!sampling->has_started_worker)
            worker_start(&inspection->worker);
        sampling->has_started_worker = true;
        if (!(launch->device->type & CL_DEVICE_TYPE_CPU) || launch->outcome == OUTCOME_UNFINISHED)
            return;
        let_checker_catch_up(sampling);
        inspect_waiting(sampling);
    }
}

static void settle_doubts(struct sampling *sampling)
{
    struct inspection *inspection = &sampling->inspection;
    for (int pass = 0; pass < 2 && clashes_want(&inspection->clashes, 0); pass++) {
        struct chosen again;
        chosen_open(&again, sampling->live->recording.folder, false, NULL,
                    sampling->chosen.options);
        again.since = sampling->chosen.since;
        for (const struct captured_launch *launch; (launch = chosen_next(&again));)
            inspection_settle_doubts(inspection, &again.captures, launch);
        chosen_close(&again);
    }
}

void sampling_finish(struct sampling *sampling, bool was_cut_short)
{
    if (!sampling->live)
        return;
    struct captures *captures = &sampling->chosen.captures;
    struct strings *omissions = &sampling->inspection.inquiry.omissions;
    uint64_t deadline =
        now_ns() + LARGER(SAMPLE_TIME, 2 * (clock_ns(CLOCK_REALTIME) - sampling->chosen.since));
    for (captures_finish(captures); fetch(sampling); sampling->waiting = NULL) {
        live_obey_signals();
        if (!sampling->is_chosen && now_ns() > deadline) {
            strings_add(omissions, "the rest of the sample would have taken too long");
            break;
        }
        if (!was_cut_short || sampling->waiting->outcome != OUTCOME_UNFINISHED)
            inspect_waiting(sampling);
    }
    for (size_t i = 0; i < captures->notes.count; i++)
        strings_add(omissions, captures->notes.item[i]);
    if (sampling->inspection.inspected)
        settle_doubts(sampling);
    chosen_close(&sampling->chosen);
    inspection_free(&sampling->inspection);
}

void sampling_print(const struct sampling *sampling, struct text *out)
{
    const struct inspection *inspection = &sampling->inspection;
    const struct strings *omissions = &inspection->inquiry.omissions;
    if (!sampling->live)
        return;
    if (sampling->unguarded->count)
        cli_line(out, "not guarded: %s", strings_join(sampling->unguarded, "; "));
    if (inspection->inspected >= sampling->launches && !omissions->count)
        return;
    cli_line(out,
             "%" PRIu64 " of %" PRIu64
             " launches ran again, to check what they read; --capture[=LIST] chooses others",
             inspection->inspected, sampling->launches);
    for (size_t i = 0; i < SMALLER(omissions->count, OMISSIONS_SHOWN); i++)
        cli_line(out, "  %s", omissions->item[i]);
    if (omissions->count > OMISSIONS_SHOWN)
        cli_line(out, "  and %zu more reasons, which --json lists",
                 omissions->count - OMISSIONS_SHOWN);
}

void sampling_json(const struct sampling *sampling, struct json *json)
{
    json_open(json, "memory", '{');
    json_uint(json, "launches", sampling->launches);
    json_uint(json, "checked", sampling->inspection.inspected);
    json_strings(json, "omissions", &sampling->inspection.inquiry.omissions);
    json_strings(json, "unguarded", sampling->live ? sampling->unguarded : &(struct strings){0});
    json_close(json, '}');
}
