/* OCL_RECORD: each call goes into its thread's stream as it begins, and again as it ends. */
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "config/config.h"
#include "layers/record/track.h"
#include "layers/watch.h"

static const union layer_table *next;
static struct watch_choice choices[API_CALLS];

ALWAYS_INLINE uint64_t record(enum api_id id, const struct api_call *is, generic_caller *pass_on,
                              uint64_t *word, const void *from)
{
    const struct place here = PLACE_HERE;
    struct track *track = track_take(here);
    if (UNLIKELY(!track))
        return generic_call(next, id, word);
    struct observation seen;
    observe_enter(&seen, &track->observer, id, is, word, from);
    seen.call.tag = choices[id].tag;
    callers_meet(&track->callers, &track->stream, (uintptr_t)seen.call.caller);
    stream_enter(&track->stream, is, &seen.call);
    size_t depth = track_open(track, here);
    track_give(track);

    uint64_t result = pass_on(next, id, word);

    uint64_t ticks = observe_leave(&seen, is, result, ticks_now());
    if (LIKELY(track_close(track, here, depth))) {
        if (UNLIKELY(seen.call.status != CL_SUCCESS) && is->role != ROLE_QUERY)
            callers_walk(&track->callers, &track->stream, &track->observer.pages, here.link,
                         (uintptr_t)seen.call.caller, ticks);
        stream_leave(&track->stream, is, &seen.call, ticks);
    }
    track_give(track);
    observe_end(&seen);
    return result;
}

static uint64_t record_any(enum api_id id, uint64_t *word, const void *from)
{
    return record(id, &api_calls[id], generic_call, word, from);
}

#define WRAPPED_ROLES ROLES_ALL
#define WRAPPED(id, word, from) record_any(id, word, from)
#include "layers/wrappers.def"

/* A hot call gets a copy of `record` for its own description, which the compiler folds away. That
 * is twice as fast, and takes 2 KB. */
#define ROW(id, type, kind, role, ...) \
    static const struct api_call described_##id = \
        API_DESCRIBE(id, 0, REVISION_ANY, type, kind, PLATFORM, role, __VA_ARGS__); \
    static inline type hot_##id(API_PARAMS(__VA_ARGS__)) \
    { \
        uint64_t word[] = {GENERIC_WORDS(__VA_ARGS__)}; \
        GENERIC_RETURN_##kind(record(API_##id, &described_##id, generic_call_##id, word, \
                                     __builtin_return_address(0))); \
    }
#include "api/rows.def"

static api_function recorder_for(enum api_id call)
{
    switch (call) {
#define ROW(id, ...) \
    case API_##id: \
        return API_IS_HOT(API_##id) ? (api_function)hot_##id : wrapper_for(call);
#include "api/rows.def"
    default:
        return NULL;
    }
}

static void hear(const struct fact *fact)
{
    /* A callback's end only matters to a reader if it runs inside a call. */
    if (fact->key == FACT_CALLBACK && !fact->aux && !(track_own && track_own->depth))
        return;
    struct track *track = track_take(PLACE_HERE);
    if (!track)
        return;
    uint64_t settled_at = track->observer.settled_at;
    stream_fact(&track->stream, fact, settled_at ? settled_at : ticks_now());
    track_give(track);
}

static void settle(enum api_id call, cl_int injected)
{
    struct track *track = choices[call].watched ? track_take(PLACE_HERE) : NULL;
    if (!track)
        return;
    observe_settle(&track->observer, ticks_now(), injected);
    track_give(track);
}

static void finish(void)
{
    tracks_finish();
    writer_mark_exit();
}

static enum readership readership(void)
{
    const char *live = env_get(ENV_LIVE);
    if (!live)
        return READ_LATER;
    return strcmp(live, ENV_LIVE_KEPT) == 0 ? READ_AND_KEPT : READ_AND_DROPPED;
}

static void start_writer(bool partial)
{
    const struct launcher launcher = env_launcher();
    const char *run = env_get(ENV_RUN);
    struct identity identity = {
        .run =
            run ? hash_string(0, run) : hash_number(clock_ns(CLOCK_REALTIME), (uint64_t)getpid()),
        .job = launcher.job,
        .rank = launcher.rank,
        .sample = (uint32_t)settings[SETTING_DEVICE_TIME].number,
        .partial = partial,
    };
    strncpy(identity.program, config.program, sizeof identity.program - 1);
    writer_start(path_absolute(settings[SETTING_RECORD].text), &identity, readership());
}

static bool start(union layer_table *table, const union layer_table *below)
{
    watch_check_list(SETTING_RECORD_CALLS);
    if (!watch_wants_recording())
        return false;
    next = below;
    const char *list = watch_list(SETTING_RECORD_CALLS);
    /* A device time means nothing without its command. */
    uint64_t needed = ROLES_NAMING | (settings[SETTING_DEVICE_TIME].number ? ROLES_WORK : 0);
    watch_choose(list ? list : watch_list(SETTING_TRACE), needed, choices);
    bool partial = false;
    for (enum api_id id = 0; id < API_CALLS; id++) {
        if (choices[id].watched)
            table->slot[id] = recorder_for(id);
        partial |= api_calls[id].count && !choices[id].watched;
    }
    /* In this order, so that a fork takes the tracks' lock before the writer's. */
    start_writer(partial);
    tracks_start();
    return true;
}

const struct layer record_layer = {
    .start = start, .hear = hear, .settle = settle, .finish = finish};
