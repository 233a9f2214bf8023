#include "format/selection.h"

enum selected selection_of(struct pattern *pattern, const struct api_call *call)
{
    const char *group = api_group_name(call->group);
    const struct pattern_name names[] = {
        {call->name, 0},
        PATTERN_WORD(group),
        PATTERN_WORD(call->group == GROUP_TRANSFER ? "memory" : group),
        PATTERN_WORD("1"),
        PATTERN_WORD("all"),
        PATTERN_WORD("yes"),
        PATTERN_WORD("on"),
        PATTERN_WORD("true"),
        PATTERN_WORD("errors"),
    };
    bool always = pattern_select(pattern, names, LENGTH(names) - 1) >= 0;
    bool on_failure = pattern_select(pattern, names, LENGTH(names)) >= 0;
    return always ? SELECTED : on_failure ? SELECTED_IF_FAILED : SELECTED_NOT;
}

const char *selection_check(const char *list)
{
    struct pattern pattern = pattern_parse(list);
    for (enum api_id id = 0; id < API_CALLS; id++)
        selection_of(&pattern, &api_calls[id]);
    for (size_t i = 0; i < pattern.count; i++) {
        if (pattern.term[i].matched)
            continue;
        TEXT(groups);
        for (enum api_group group = 0; group < GROUP_COUNT; group++)
            text_item(&groups, ", ", api_group_name(group));
        return keep_format(
            "%s matches no call; use 1, errors, a glob such as clEnqueue*, or a group: %s",
            pattern.term[i].text, text_get(&groups));
    }
    return NULL;
}
