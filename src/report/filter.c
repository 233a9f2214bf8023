#include "report/filter.h"

#include <strings.h>

#include "model/arguments.h"

bool filter_parse_object(struct filter *filter, const char *text)
{
    size_t size = strcspn(text, "#0123456789");
    uint64_t number = 0;
    if (!text_to_uint(text + size + (text[size] == '#'), &number) || !number || number > UINT32_MAX)
        return false;
    for (unsigned type = 0; type < TYPE_COUNT; type++)
        if (api_is_handle(type) && strcasecmp(api_handle_name(type), keep_span(text, size)) == 0) {
            filter->type = type;
            filter->number = (uint32_t)number;
        }
    return filter->number;
}

static bool is_chosen_kernel(struct filter *filter, const char *name)
{
    return name && pattern_select(&filter->kernels, &(struct pattern_name){name, 0}, 1) >= 0;
}

static bool is_chosen_object(const struct filter *filter, const struct model_object *object)
{
    return object && object->id.type == filter->type && object->id.number == filter->number;
}

/* Which of the two a call is about. */
struct matches {
    bool kernel, object;
};

static void meet(struct filter *filter, const struct model_object *object, struct matches *matches)
{
    matches->object |= is_chosen_object(filter, object);
    if (object && object->id.type == TYPE_KERNEL && filter->kernels.count)
        matches->kernel |= is_chosen_kernel(filter, object->id.name);
}

static void meet_arguments(struct filter *filter, struct model *model, const struct open_call *open,
                           struct matches *matches)
{
    const struct call *call = &open->call;
    const struct model_object *kernel = model_at(model, call, TYPE_KERNEL, open->layout->kernel);
    if (call->is->role == ROLE_SET_ARG)
        meet(filter, arguments_passed_memory(model, open), matches);
    if (call->is->role == ROLE_LAUNCH && kernel)
        FOR_EACH (argument, &kernel->kernel.args)
            if (argument->memory && argument->memory->generation == argument->generation)
                meet(filter, argument->memory, matches);
}

bool filter_takes_call(struct filter *filter, struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    struct matches matches = {!filter->kernels.count, !filter->number};
    if (api_is_handle(call->is->result_type))
        meet(filter, model_find(model, call->is->result_type, call->result), &matches);
    for (int i = 0; i < call->is->count; i++) {
        unsigned type = call->is->param[i].type;
        for (size_t k = 0; api_is_handle(type) && k < call_length(call, i); k++)
            meet(filter, model_find(model, type, call_item(call, i, k)), &matches);
    }
    meet_arguments(filter, model, open, &matches);
    filter->has_matched |= matches.kernel && matches.object;
    return matches.kernel && matches.object;
}

bool filter_takes_span(struct filter *filter, const struct span *span)
{
    return (!filter->kernels.count || is_chosen_kernel(filter, span->kernel)) &&
           (!filter->number || is_chosen_object(filter, span->queue));
}
