/* OCL_INJECT: CALLS:ERROR[:N | :N+], separated by commas. */
#include "api/constants.h"
#include "base/log.h"
#include "config/settings.h"
#include "format/selection.h"
#include "layers/hooks.h"

struct rule {
    struct rule *next;
    cl_int error;
    uint64_t first, last; /* of the matching calls, counted from 1 */
    _Atomic uint64_t seen;
    bool matches[API_CALLS];
};

static struct rule *rules;

static bool parse_error(const char *text, cl_int *error)
{
    uint64_t number;
    const struct api_constant *constant = api_constant_named(TYPE_ERROR, text);
    if (!constant)
        constant = api_constant_named(TYPE_ERROR, keep_format("CL_%s", text));
    if (constant)
        *error = (cl_int)constant->value;
    else if (*text == '-' && text_to_uint(text + 1, &number) && number <= INT32_MAX)
        *error = -(cl_int)number;
    return *error != CL_SUCCESS;
}

static bool parse_occasion(const char *text, struct rule *rule)
{
    size_t digits = strcspn(text, "+");
    bool good = text_to_uint(keep_span(text, digits), &rule->first) && rule->first;
    rule->last = text[digits] ? UINT64_MAX : rule->first;
    return good && (!text[digits] || !text[digits + 1]);
}

static const char *parse_rule(const char *text, struct rule *rule)
{
    struct strings parts = strings_split(text, ":");
    if (parts.count < 2 || parts.count > 3)
        return "expected CALL:ERROR or CALL:ERROR:N";
    if (!parse_error(parts.item[1], &rule->error))
        return keep_format("%s is no OpenCL error", parts.item[1]);
    if (!parse_occasion(parts.count == 3 ? parts.item[2] : "1+", rule))
        return "N must be a count from 1, such as 3, or 3+ for all from the third";
    struct pattern pattern = pattern_parse(parts.item[0]);
    for (enum api_id id = 0; id < API_CALLS; id++)
        rule->matches[id] = selection_of(&pattern, &api_calls[id]) == SELECTED &&
                            api_calls[id].result != RESULT_NOTHING;
    return selection_check(parts.item[0]);
}

void inject_start(void)
{
    struct strings texts = strings_split(settings[SETTING_INJECT].text, ",");
    struct rule **link = &rules;
    rules = NULL;
    for (size_t i = 0; i < texts.count; i++) {
        struct rule *rule = keep_alloc(sizeof *rule);
        const char *wrong = rule ? parse_rule(texts.item[i], rule) : "out of memory";
        if (wrong) {
            log_problem("%s: %s", setting_cite(SETTING_INJECT), wrong);
        } else {
            *link = rule;
            link = &rule->next;
        }
    }
}

bool inject_concerns(enum api_id id)
{
    const struct rule *rule = rules;
    while (rule && !rule->matches[id])
        rule = rule->next;
    return rule;
}

void inject_before(struct frame *frame)
{
    for (struct rule *rule = rules; rule; rule = rule->next) {
        uint64_t count = rule->matches[frame->call.id] ? ++rule->seen : 0;
        if (count >= rule->first && count <= rule->last && !frame->answered) {
            hooks_answer(frame, rule->error);
            frame->call.tag |= TAG_INJECTED;
        }
    }
}
