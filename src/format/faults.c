#include "format/faults.h"

#include "api/constants.h"
#include "format/selection.h"

/* CL_SUCCESS if the text names no error. */
static cl_int parse_error(const char *text)
{
    uint64_t number;
    const struct api_constant *constant = api_constant_named(TYPE_ERROR, text);
    if (!constant)
        constant = api_constant_named(TYPE_ERROR, keep_format("CL_%s", text));
    if (constant)
        return (cl_int)constant->value;
    if (*text == '-' && text_to_uint(text + 1, &number) && number <= INT32_MAX)
        return -(cl_int)number;
    return CL_SUCCESS;
}

static bool parse_occasion(const char *text, struct fault *fault)
{
    size_t digits = strcspn(text, "+");
    bool good = text_to_uint(keep_span(text, digits), &fault->first) && fault->first;
    fault->last = text[digits] ? UINT64_MAX : fault->first;
    return good && (!text[digits] || !text[digits + 1]);
}

const char *fault_parse(const char *text, struct fault *fault)
{
    struct strings parts = strings_split(text, ":");
    if (parts.count < 2 || parts.count > 3)
        return "expected CALL:ERROR or CALL:ERROR:N";
    *fault = (struct fault){.error = parse_error(parts.item[1])};
    if (fault->error == CL_SUCCESS)
        return keep_format("%s is no OpenCL error", parts.item[1]);
    if (!parse_occasion(parts.count == 3 ? parts.item[2] : "1+", fault))
        return "N must be a count from 1, such as 3, or 3+ for all from the third";
    struct pattern pattern = pattern_parse(parts.item[0]);
    bool any = false;
    for (enum api_id id = 0; id < API_CALLS; id++) {
        fault->matches[id] = selection_of(&pattern, &api_calls[id]) == SELECTED &&
                             api_calls[id].result != RESULT_NOTHING;
        any |= fault->matches[id];
    }
    const char *wrong = selection_check(parts.item[0]);
    return wrong || any ? wrong : keep_format("%s names no call that can fail", parts.item[0]);
}
