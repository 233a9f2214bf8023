#include "cli/sampling.h"

#include <inttypes.h>

#include "base/file.h"
#include "cli/chosen.h"
#include "cli/folders.h"
#include "config/environment.h"
#include "config/settings.h"
#include "format/capture_file.h"

#define SAMPLE "*:new,*:1-2,*:16,*:256,*:4096,*:65536"
#define SAMPLE_LIMIT (UINT64_C(1) << 30)
/* The sample may take this long, or twice as long as the program did. */
#define SAMPLE_TIME (30 * SECOND)
enum { OMISSIONS_SHOWN = 5 };

void sampling_prepare(struct sampling *sampling, const struct live *live, struct check *check)
{
    sampling->is_chosen = !setting_is_off(settings[SETTING_CAPTURE].text);
    sampling->since = clock_ns(CLOCK_REALTIME);
    sampling->inspection.inquiry.findings = &check->findings;
    sampling->unguarded = &check->unguarded;
    sampling->inspection.blanks = &check->blanks;
    launch_list_parse(sampling->is_chosen ? settings[SETTING_CAPTURE].text : SAMPLE,
                      &sampling->list);
    sampling->inspection.clashes.doubts = &check->doubts;
    check->doubts.keys.captured = &sampling->list;
    check->blanks.are_wanted = settings[SETTING_FILL].number == FILL_NONE;
    setenv(ENV_GUARDS, "1", 0);
    if (sampling->is_chosen)
        return;
    setenv("OCL_CAPTURE", SAMPLE, 1);
    /* The recording must not run out of room for its sake. */
    uint64_t room = folders_room_in(live->recording.folder) / 4;
    if (!settings[SETTING_CAPTURE_LIMIT].text)
        setenv("OCL_CAPTURE_LIMIT", keep_format("%" PRIu64, LARGER(SMALLER(room, SAMPLE_LIMIT), 1)),
               1);
}

static void inspect_again(struct sampling *sampling, const struct live *live,
                          const struct options *options)
{
    struct chosen chosen;
    chosen_open(&chosen, live->recording.folder, false, NULL, options);
    chosen.since = sampling->since;
    for (const struct captured_launch *launch; (launch = chosen_next(&chosen));)
        inspection_take_again(&sampling->inspection, &chosen.captures, launch);
    chosen_close(&chosen);
}

void sampling_inspect(struct sampling *sampling, const struct live *live,
                      const struct options *options, bool was_cut_short)
{
    struct inspection *inspection = &sampling->inspection;
    struct strings files = {0};
    if (!sampling->since || !folder_list(live->recording.folder, CAPTURE_SUFFIX, &files) ||
        !files.count)
        return;
    struct chosen chosen;
    chosen_open(&chosen, live->recording.folder, false, NULL, options);
    chosen.since = sampling->since;
    inspection->worker =
        (struct worker){cli_library(), WORKER_SAME, options->hang_ns, live_obey_signals};
    uint64_t deadline =
        now_ns() + LARGER(SAMPLE_TIME, 2 * (clock_ns(CLOCK_REALTIME) - sampling->since));
    for (const struct captured_launch *launch; (launch = chosen_next(&chosen));) {
        live_obey_signals();
        if (!sampling->is_chosen && now_ns() > deadline) {
            strings_add(&inspection->inquiry.omissions,
                        "the rest of the sample would have taken too long");
            break;
        }
        if (!was_cut_short || launch->outcome != OUTCOME_UNFINISHED)
            inspection_take(inspection, &chosen.captures, launch);
    }
    for (size_t i = 0; i < chosen.captures.notes.count; i++)
        strings_add(&inspection->inquiry.omissions, chosen.captures.notes.item[i]);
    chosen_close(&chosen);
    if (clashes_want_again(&inspection->clashes, 0))
        inspect_again(sampling, live, options);
    inspection_free(inspection);
}

void sampling_print(const struct sampling *sampling, struct text *out)
{
    const struct inspection *inspection = &sampling->inspection;
    const struct strings *omissions = &inspection->inquiry.omissions;
    if (!sampling->since)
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
    json_strings(json, "unguarded", sampling->since ? sampling->unguarded : &(struct strings){0});
    json_close(json, '}');
}
