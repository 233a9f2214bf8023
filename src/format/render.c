#include "format/render.h"

#include "format/scalars.h"

enum { SOURCE_SHOWN = 60 };

static void render_label(struct text *out, const struct api_param *param)
{
    text_word(out, param->name, sizeof param->name);
    text_char(out, '=');
}

/* An array of handles shows its own length, unless the call's count disagrees with it. */
static bool shows_its_count(const struct call *call, int index)
{
    const struct api_param *param = &call->is->param[index];
    return param->shape == SHAPE_ARRAY && param->count == -1 && api_is_handle(param->type) &&
           call_length(call, index) == call->arg[index - 1].number &&
           (call->arg[index - 1].number || !call->arg[index].data);
}

/* By a limit, or by memory that could not be read. */
static bool is_cut(const struct call *call, int index)
{
    const struct api_param *param = &call->is->param[index];
    const struct value *value = &call->arg[index];
    if (!value->data)
        return false;
    uint64_t length = 0;
    if (param->shape == SHAPE_ARRAY || param->shape == SHAPE_OUT)
        length = param->count ? call->arg[index + param->count].number : param->fixed;
    else if (param->shape == SHAPE_FOUND && index + 1 < call->is->count)
        length = SMALLER(call->arg[index + param->count].number, call_item(call, index + 1, 0));
    return length ? call_length(call, index) < length : value->number >= format_limit(param);
}

static bool render_as_scalar(const struct render *render, const struct call *call,
                             const struct value *value)
{
    const struct object *kernel =
        call->is->role == ROLE_SET_ARG
            ? objects_find(render->objects, TYPE_KERNEL, call->arg[0].number)
            : NULL;
    const char *types = kernel ? kernel->scalars : NULL;
    return types && scalars_render(render->out, types, call->arg[1].number, value);
}

void render_param(const struct render *render, const struct call *call, int index)
{
    const struct api_param *param = &call->is->param[index];
    const struct value *value = &call->arg[index];
    if (param->shape == SHAPE_VALUE)
        render_number(render, param->type, value->number);
    else if (param->shape == SHAPE_SOURCE && value->data)
        render_string(render, value, SOURCE_SHOWN);
    else if (param->type == TYPE_BYTES && render_as_scalar(render, call, value))
        return;
    else if (param->type == TYPE_ANSWER)
        render_answer(render, call->arg[LARGER(api_param_index(call->is, PARAM(param)), 0)].number,
                      value);
    else
        render_data(render, param->type, param->width, value, param->fixed != 1);
    if (UNLIKELY(is_cut(call, index)))
        text_format(render->out, " <cut after %zu bytes>", value_size(value));
}

static void render_input(const struct render *render, const struct call *call, int index)
{
    const struct api_param *param = &call->is->param[index];
    const struct value *value = &call->arg[index];
    struct text *out = render->out;
    if (param->shape == SHAPE_VALUE) {
        if (param->type == TYPE_SIZE)
            render_label(out, param);
        render_number(render, param->type, value->number);
    } else if (!value->data && !value->number && shows_its_count(call, index)) {
        render_label(out, param);
        TEXT_LITERAL(out, "[]");
    } else if (!value->data && !value->number) {
        TEXT_LITERAL(out, "NULL");
    } else if (API_IN(param->shape, SHAPES_PLACE)) {
        text_char(out, '&');
        text_word(out, param->name, sizeof param->name);
    } else {
        if (API_IN(param->type, TYPES_SCALAR))
            render_label(out, param);
        render_param(render, call, index);
    }
}

void render_inputs(const struct render *render, const struct call *call)
{
    const struct api_call *is = call->is;
    text_word(render->out, is->name, sizeof is->name);
    text_char(render->out, '(');
    for (int i = 0; i < is->count && is->param[i].shape != SHAPE_NONE; i++) {
        if (i)
            TEXT_LITERAL(render->out, ", ");
        i += i + 1 < is->count && shows_its_count(call, i + 1);
        render_input(render, call, i);
    }
    text_char(render->out, ')');
}

void render_results(const struct render *render, const struct call *call)
{
    const struct api_call *is = call->is;
    struct text *out = render->out;
    if (is->result != RESULT_NOTHING)
        TEXT_LITERAL(out, " = ");
    if (format_has_result(is))
        render_number(render, is->result_type, call->result);
    if (is->result != RESULT_STATUS && call->status != CL_SUCCESS)
        text_char(out, ' ');
    if (is->result == RESULT_STATUS || call->status != CL_SUCCESS)
        render_error(out, call->status);
    for (int i = 0; i < is->count; i++)
        if (api_is_output(&is->param[i]) && call->arg[i].data) {
            text_char(out, ' ');
            render_label(out, &is->param[i]);
            render_param(render, call, i);
        }
    if (call->tag & TAG_INJECTED)
        TEXT_LITERAL(out, " (injected)");
    if (render->bare)
        return;
    TEXT_LITERAL(out, " <");
    text_duration(out, call->end - call->start);
    text_char(out, '>');
}

void render_fact(const struct render *render, const struct fact *fact)
{
    struct text *out = render->out;
    const char *data = (const char *)fact->value.data;
    bool is_log =
        fact->key == FACT_FAILED_LOG || (fact->key == CL_PROGRAM_BUILD_LOG && render->full);
    if (!data || (!is_log && fact->key != FACT_UNTRACED && fact->key != FACT_OVERRIDE))
        return;
    size_t size = strnlen(data, value_size(&fact->value));
    if (fact->key == FACT_UNTRACED) {
        TEXT_LITERAL(out, "  | calls to ");
        text_escape(out, data, size, ESCAPE_LINE);
        TEXT_LITERAL(out, " are untraced: oclmux does not know its signature\n");
    } else if (fact->key == FACT_OVERRIDE) {
        text_indent(out, "  | ", data, size);
    } else if (size) {
        TEXT_LITERAL(out, "  | build log on ");
        render_number(render, TYPE_DEVICE, fact->aux);
        TEXT_LITERAL(out, ":\n");
        text_indent(out, "  | ", data, size);
    }
}
