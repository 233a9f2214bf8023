#include "layers/watch.h"

#include "base/log.h"
#include "format/format.h"

bool watch_wants_text(void)
{
    return watch_list(SETTING_TRACE) ||
           (settings[SETTING_TRACE_FILE].text && !settings[SETTING_TRACE].text);
}

bool watch_wants_recording(void)
{
    return settings[SETTING_RECORD].text;
}

const char *watch_list(enum setting id)
{
    return setting_is_off(settings[id].text) ? NULL : settings[id].text;
}

void watch_check_list(enum setting id)
{
    const char *list = watch_list(id);
    const char *wrong = list ? selection_check(list) : NULL;
    if (wrong)
        log_problem("%s: %s", setting_cite(id), wrong);
}

void watch_choose(const char *list, uint64_t needed, struct watch_choice choices[API_CALLS])
{
    static const uint8_t tags[] = {
        [SELECTED] = 0, [SELECTED_IF_FAILED] = TAG_QUIET, [SELECTED_NOT] = TAG_HIDDEN};
    struct pattern pattern = pattern_parse(list);
    for (enum api_id id = 0; id < API_CALLS; id++) {
        const struct api_call *is = &api_calls[id];
        enum selected selected = selection_of(&pattern, is);
        choices[id] = (struct watch_choice){
            .watched = is->count && (selected != SELECTED_NOT || api_has_role(is, needed)),
            .tag = tags[selected]};
    }
}
