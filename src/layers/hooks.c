/* Decides what is done for each call, and does all of it but plain recording. */
#include "layers/hooks.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "config/config.h"
#include "format/selection.h"
#include "format/writer.h"

THREAD_LOCAL const void *trace_caller;
struct plan_of_call trace_plans[API_CALLS];
const union api_table *trace_next;

static bool recording, texting, timing;

/* errno belongs to the program and the driver. */
static void restore_errno(const int *saved)
{
    errno = *saved;
}
#define KEEP_ERRNO __attribute__((cleanup(restore_errno))) UNUSED const int saved_errno = errno

void hooks_tell(struct frame *frame, const struct fact *fact)
{
    if (recording)
        stream_fact(&frame->tracer->stream, fact, frame->ticks);
    if (trace_plans[frame->call.id].text)
        textlog_fact(frame, fact);
}

void hooks_answer(struct frame *frame, cl_int status)
{
    const struct api_call *is = frame->call.is;
    frame->answered = true;
    frame->call.status = status;
    frame->call.result = 0;
    if (is->result == RESULT_ERRCODE)
        api_fail(frame_pointer(frame, is->count - 1U), status);
}

void hooks_before(struct frame *frame)
{
    KEEP_ERRNO;
    const struct plan_of_call *plan = &trace_plans[frame->call.id];
    frame->call.is = &api_calls[frame->call.id];
    frame->timed = 0;
    frame->forced = false;
    if (plan->text)
        textlog_enter(frame);
    inject_before(frame);
    if (!frame->answered && (recording || texting))
        facts_prepare(frame);
    if (timing && !frame->answered)
        timing_before(frame);
    if (plan->text)
        frame->call.start = now_ns();
}

bool hooks_again(struct frame *frame)
{
    return timing && profiling_again(frame);
}

void hooks_amend(struct frame *frame)
{
    KEEP_ERRNO;
    if (trace_plans[frame->call.id].text)
        frame->call.end = now_ns();
    if (timing && !frame->answered)
        timing_amend(frame);
    if (frame->call.is->role == ROLE_LOOKUP && !frame->answered)
        lookups_amend(frame);
}

void hooks_after(struct frame *frame)
{
    KEEP_ERRNO;
    if (!frame->answered && (recording || texting))
        facts_gather(frame, recording);
    if (trace_plans[frame->call.id].text)
        textlog_leave(frame);
}

static bool joins_strings(const struct api_call *call)
{
    for (size_t i = 0; i < call->count; i++)
        if (call->param[i].shape == SHAPE_SOURCE || call->param[i].shape == SHAPE_NAMES)
            return true;
    return false;
}

void hooks_done(struct frame *frame)
{
    KEEP_ERRNO;
    if (timing)
        timing_done(frame);
    if (frame->call.is->group == GROUP_PROGRAM && joins_strings(frame->call.is))
        text_free(&frame->joined);
}

static const char *checked_selection(enum setting id)
{
    const char *list = settings[id].text;
    const char *wrong = setting_is_off(list) ? NULL : selection_check(list);
    if (wrong)
        log_problem("%s: %s", setting_cite(id), wrong);
    return setting_is_off(list) ? NULL : list;
}

/* Calls that make objects are needed even if they are not selected, to name what they made. */
static bool choose(struct pattern *pattern, const struct api_call *call, uint8_t *tag)
{
    enum selected selected = selection_of(pattern, call);
    *tag = selected == SELECTED ? 0 : selected == SELECTED_IF_FAILED ? TAG_QUIET : TAG_HIDDEN;
    return selected != SELECTED_NOT || (call->role >= ROLE_LIST && call->role <= ROLE_BUILD);
}

/* Returns whether the recording will lack some calls. */
static bool make_plans(const char *text_list, const char *record_list)
{
    struct pattern for_text = pattern_parse(text_list);
    struct pattern for_record = pattern_parse(record_list);
    bool partial = false;
    for (enum api_id id = 0; id < API_CALLS; id++) {
        const struct api_call *call = &api_calls[id];
        struct plan_of_call *plan = &trace_plans[id];
        plan->text = texting && choose(&for_text, call, &plan->text_tag);
        plan->record = recording && (choose(&for_record, call, &plan->record_tag) ||
                                     (timing && api_has_role(call, ROLES_WORK)));
        plan->hooks = plan->text || inject_concerns(id) || call->role == ROLE_LOOKUP ||
                      joins_strings(call) || facts_concern(call) ||
                      (timing && timing_concerns(call));
        partial |= call->count && !plan->record;
    }
    return partial;
}

static void start_recording(const struct launcher *launcher, bool partial)
{
    const char *run = env_get(ENV_RUN);
    struct identity identity = {
        .run =
            run ? hash_string(0, run) : hash_number(clock_ns(CLOCK_REALTIME), (uint64_t)getpid()),
        .job = launcher->job,
        .rank = launcher->rank,
        .sample = (uint32_t)settings[SETTING_DEVICE_TIME].number,
        .partial = partial,
    };
    strncpy(identity.program, config.program, sizeof identity.program - 1);
    writer_start(path_absolute(settings[SETTING_RECORD].text), &identity, env_get(ENV_LIVE));
}

const union api_table *trace_start(const union api_table *next, bool next_changes)
{
    static union api_table table;
    const char *file = settings[SETTING_TRACE_FILE].text;
    const char *text_list = checked_selection(SETTING_TRACE);
    const char *record_list = checked_selection(SETTING_RECORD_CALLS);
    uint32_t one_in = (uint32_t)settings[SETTING_DEVICE_TIME].number;
    recording = settings[SETTING_RECORD].text;
    texting = text_list || (file && !settings[SETTING_TRACE].text);
    timing = one_in && recording;
    if (one_in && !recording)
        log_problem("%s: device times go into a recording, so set OCL_RECORD too",
                    setting_cite(SETTING_DEVICE_TIME));
    if (!recording && !texting && !settings[SETTING_INJECT].text)
        return next;

    const struct launcher launcher = env_launcher();
    trace_next = next;
    tracer_start();
    inject_start();
    texting = texting && textlog_start(file, launcher.rank);
    if (timing)
        timing_start(one_in);
    bool partial = make_plans(text_list, record_list ? record_list : text_list);
    if (recording)
        start_recording(&launcher, partial);
    for (size_t id = 0; id < API_SLOTS; id++) {
        const struct plan_of_call *plan = &trace_plans[id];
        table.slot[id] =
            plan->record || plan->hooks || next_changes ? trace_wrappers.slot[id] : next->slot[id];
    }
    return &table;
}

void trace_finish(void)
{
    KEEP_ERRNO;
    if (recording)
        tracer_finish();
}
