#include "check/coverage.h"

#include "base/must.h"
#include "model/unseen.h"

enum { FUNCTIONS_SHOWN = 12 };

void coverage_expect_faults(struct coverage *coverage, struct findings *findings, const char *rules)
{
    struct strings texts = strings_split(rules, ",");
    for (size_t i = 0; i < texts.count; i++) {
        struct expected_fault expected = {.text = texts.item[i]};
        const char *wrong = fault_parse(expected.text, &expected.fault);
        if (wrong)
            findings_add(findings, FINDING_BAD_SETTING,
                         keep_format("the injection %s is not valid: %s", expected.text, wrong),
                         NULL);
        else
            *MUST_ADD(&coverage->faults) = expected;
    }
}

void coverage_take_injected(struct coverage *coverage, const struct call *call)
{
    FOR_EACH (expected, &coverage->faults) {
        /* A call that returns only an address has no status to show the error. */
        if (expected->seen ||
            (call->status != expected->fault.error && call->is->result != RESULT_ADDRESS))
            continue;
        enum api_id id = api_find(call->is->name);
        expected->seen = id < API_CALLS && expected->fault.matches[id];
    }
}

static const char *effects_text(struct effects effects)
{
    TEXT(types);
    for (unsigned type = 0; type < BASES; type++)
        if (API_IN(type, effects.makes))
            text_item(&types, ", ", api_is_handle(type) ? api_handle_name(type) : "allocation");
    return types.size ? keep_format("may make objects of type %s", text_get(&types))
                      : "may set kernels' arguments";
}

void coverage_take_unknown_function(struct coverage *coverage, struct findings *findings,
                                    const char *function)
{
    struct effects effects = unseen_effects(function);
    uint64_t key = hash_string(0, function);
    if ((!effects.makes && !effects.sets_arguments) ||
        map_get(&coverage->unknown_functions, key) != MAP_NONE)
        return;
    size_t earlier = coverage->unknown_functions.count;
    must(map_put(&coverage->unknown_functions, key, 0));
    struct finding *note = findings_get(findings, FINDING_UNCHECKED, NULL, 0, 0);
    note->count = 1;
    note->note = true;
    note->message = "calls to extension functions that oclmux does not know are not seen, so a use "
                    "after release that they could explain is only a note";
    const char *lines = earlier ? note->detail : "";
    if (earlier < FUNCTIONS_SHOWN)
        note->detail = keep_format("%s%s %s\n", lines, function, effects_text(effects));
    else if (earlier == FUNCTIONS_SHOWN)
        note->detail = keep_format("%sand more, which `oclmux trace` names\n", lines);
}

static void judge_recording(struct findings *findings, const struct recording *recording)
{
    for (size_t i = 0; i < recording->notes.count; i++)
        findings_add(findings, FINDING_UNCHECKED, recording->notes.item[i], NULL);
    FOR_EACH (each, &recording->processes)
        if ((*each)->who.partial)
            findings_add(findings, FINDING_UNCHECKED,
                         keep_format("%s recorded only some of its calls", process_label(*each)),
                         "leave OCL_RECORD_CALLS as `oclmux check` sets it");
}

void coverage_judge(const struct coverage *coverage, struct findings *findings,
                    const struct recording *recording, const char *no_call)
{
    judge_recording(findings, recording);
    if (!coverage->saw_call) {
        if (!recording->notes.count)
            findings_add(findings, FINDING_UNCHECKED, no_call, NULL);
        return;
    }
    FOR_EACH (expected, &coverage->faults)
        if (!expected->seen)
            findings_add(findings, FINDING_UNCHECKED,
                         keep_format("the injection %s made no call fail", expected->text),
                         "the program does not make that call, or not so often: `oclmux trace` "
                         "shows those that it makes");
}

void coverage_free(struct coverage *coverage)
{
    VECTOR_FREE(&coverage->faults);
    map_free(&coverage->unknown_functions);
}
