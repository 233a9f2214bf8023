#include "check/operands.h"

#include <inttypes.h>

#include "api/constants.h"
#include "base/keep.h"
#include "format/render.h"
#include "model/arguments.h"
#include "model/declarations.h"

static const struct operand unknown;

static struct operand number(uint64_t value)
{
    return (struct operand){true, value, NULL};
}

static struct operand words(const char *text)
{
    return (struct operand){text != NULL, text && *text, text};
}

static const char *fact_text(const struct model_object *object, uint64_t key)
{
    return object_fact_text(object, key, ANY_AUX);
}

/* Properties that are a recorded query of the object. */
static const struct {
    const char *name;
    uint64_t key;
    enum { WHOLE, PER_DIMENSION, PER_DEVICE, PER_BOTH, TEXTUAL } form;
} queries[] = {
    {"max_group", CL_DEVICE_MAX_WORK_GROUP_SIZE, WHOLE},
    {"max_items", CL_DEVICE_MAX_WORK_ITEM_SIZES, PER_DIMENSION},
    {"local_memory", CL_DEVICE_LOCAL_MEM_SIZE, WHOLE},
    {"max_alloc", CL_DEVICE_MAX_MEM_ALLOC_SIZE, WHOLE},
    {"align_bits", CL_DEVICE_MEM_BASE_ADDR_ALIGN, WHOLE},
    {"queue_flags", CL_DEVICE_QUEUE_PROPERTIES, WHOLE},
    {"max_width", CL_DEVICE_IMAGE2D_MAX_WIDTH, WHOLE},
    {"max_height", CL_DEVICE_IMAGE2D_MAX_HEIGHT, WHOLE},
    {"width", CL_IMAGE_WIDTH, WHOLE},
    {"height", CL_IMAGE_HEIGHT, WHOLE},
    {"args", CL_KERNEL_NUM_ARGS, WHOLE},
    {"group", CL_KERNEL_WORK_GROUP_SIZE, PER_DEVICE},
    {"static_local", CL_KERNEL_LOCAL_MEM_SIZE, PER_DEVICE},
    {"required", CL_KERNEL_COMPILE_WORK_GROUP_SIZE, PER_BOTH},
    {"kernels", CL_PROGRAM_KERNEL_NAMES, TEXTUAL},
};

static struct operand of_query(const struct scope *scope, const struct model_object *object,
                               uint64_t device, size_t row)
{
    unsigned form = queries[row].form;
    if (form == TEXTUAL) {
        struct strings parts = strings_split(fact_text(object, queries[row].key), ";");
        return parts.count ? words(strings_join(&parts, ", ")) : unknown;
    }
    struct value value = object_fact(object, queries[row].key, form >= PER_DEVICE ? device : 0);
    if (!value.data)
        return unknown;
    bool indexed = form == PER_DIMENSION || form == PER_BOTH;
    return number(indexed ? value_at(&value, scope->dimension, scope->model->process->who.word)
                          : value_at(&value, 0, value_size(&value)));
}

static struct operand of_kernel(const struct model_object *kernel, const char *property)
{
    size_t set = 0;
    while (set < kernel->kernel.args.count && kernel->kernel.args.item[set].set)
        set++;
    if (strcmp(property, "dynamic_local") == 0)
        return number(kernel->kernel.dynamic_local);
    /* "unset" is the first argument that is not set. */
    return strcmp(property, "unset") == 0 && set < object_fact_number(kernel, CL_KERNEL_NUM_ARGS, 0)
               ? number(set)
               : unknown;
}

static struct operand of_memory(const struct memory_state *memory, const char *property)
{
    if (strcmp(property, "size") == 0)
        return memory->size ? number(memory->size) : unknown;
    return strcmp(property, "flags") == 0 ? number(memory->flags) : unknown;
}

static struct operand of_event(const struct event_state *event, const char *property)
{
    if (strcmp(property, "is_user") == 0)
        return number(event->is_user);
    return strcmp(property, "queue_flags_asked") == 0 && event->queue && event->queue->life.creator
               ? number(event->queue->queue.flags)
               : unknown;
}

/* Properties that follow from how the object was made and used. */
static struct operand of_history(const struct model *model, const struct model_object *object,
                                 const char *property)
{
    unsigned type = object->id.type;
    bool whole = !process_has_gaps(model->process);
    if (strcmp(property, "created") == 0)
        return model_sees_all(model, type) ? number(object->life.creator != NULL) : unknown;
    if (!object->life.creator)
        return unknown;
    if (type == TYPE_MEM)
        return of_memory(&object->memory, property);
    if (type == TYPE_EVENT)
        return of_event(&object->event, property);
    if (type == TYPE_PROGRAM && whole && strcmp(property, "built") == 0)
        return number(object->program.built);
    return type == TYPE_KERNEL && whole ? of_kernel(object, property) : unknown;
}

static struct operand of_object(const struct scope *scope, const struct model_object *object,
                                const char *property)
{
    if (!object)
        return unknown;
    const struct model_object *device = model_device(scope->model, scope->open);
    uint64_t device_handle = device ? device->id.handle : 0;
    for (size_t row = 0; row < LENGTH(queries); row++)
        if (strcmp(queries[row].name, property) == 0)
            return of_query(scope, object, device_handle, row);
    const char *version = fact_text(object, CL_DEVICE_VERSION);
    struct value devices = object_fact(object, CL_CONTEXT_DEVICES, 0);
    if (strcmp(property, "version") == 0 && version && api_parse_version(version))
        return (struct operand){true, api_parse_version(version), keep_format("%.10s", version)};
    if (strcmp(property, "has_device") == 0 && devices.data)
        return number(memmem(devices.data, value_size(&devices), &device_handle,
                             scope->model->process->who.word) != NULL);
    return strcmp(property, "name") == 0 ? words(object->id.name)
                                         : of_history(scope->model, object, property);
}

/* `arg` is the argument that the call sets, or else the first that was never set. */
static struct operand of_argument(const struct scope *scope, const char *property)
{
    struct operand index = operand_get(scope, "index", NULL);
    if (!index.known)
        index = operand_get(scope, "kernel", "unset");
    if (!index.known)
        return unknown;
    struct declaration is =
        declaration_of(model_first(scope->model, &scope->open->call, TYPE_KERNEL), index.number,
                       scope->model->process->who.word);
    if (strcmp(property, "label") == 0)
        return words(keep_format(is.name ? "%" PRIu64 " (%s)" : "%" PRIu64 "%.0s", index.number,
                                 is.name ? is.name : ""));
    if (!is.type)
        return unknown;
    if (strcmp(property, "type") == 0)
        return words(is.type);
    if (strcmp(property, "size") == 0)
        return is.size ? number(is.size) : unknown;
    return number(strcmp(property, "is_local") == 0 ? is.is_local : is.is_memory);
}

static struct operand all_devices(struct model *model)
{
    TEXT(list);
    FOR_EACH (each, &model->objects) {
        const struct model_object *object = *each;
        struct value type = object_fact(object, CL_DEVICE_TYPE, 0);
        const struct render render = {&list, &model->process->objects, false};
        if (object->id.type != TYPE_DEVICE || !type.data || !fact_text(object, CL_DEVICE_NAME))
            continue;
        text_item(&list, "; ", fact_text(object, CL_DEVICE_NAME));
        TEXT_LITERAL(&list, " (");
        render_number(&render, TYPE_DEVICE_TYPE,
                      value_at(&type, 0, sizeof(cl_device_type)) &
                          ~(uint64_t)CL_DEVICE_TYPE_DEFAULT);
        TEXT_LITERAL(&list, " on ");
        render_number(&render, TYPE_PLATFORM, object->device.platform);
        text_char(&list, ')');
    }
    return words(list.size ? keep_text(&list) : "none");
}

/* The least size of a query's answer. */
static struct operand answer_size(const struct scope *scope)
{
    const struct call *call = &scope->open->call;
    uint64_t key = call_number(call, PARAM(param));
    const struct api_constant *constant = api_constant(TYPE_NAME, (int64_t)key);
    const struct model_object *subject = model_subject(scope->model, call);
    struct value known =
        object_fact(subject, key == CL_PROGRAM_BUILD_LOG ? FACT_FAILED_LOG : key, ANY_AUX);
    if (known.data)
        return number(known.number);
    return constant && constant->answer != TYPE_BYTES
               ? number(constant->width ? constant->width : scope->model->process->who.word)
               : unknown;
}

/* Properties of an array; `word` reads a structure as an array of words. */
static struct operand of_array(const struct scope *scope, int at, const char *property)
{
    const struct call *call = &scope->open->call;
    size_t length = call_length(call, at);
    uint64_t product = 1;
    uint64_t nulls = 0;
    for (size_t k = 0; k < length; k++) {
        nulls += !call_item(call, at, k);
        if (__builtin_mul_overflow(product, call_item(call, at, k), &product))
            product = UINT64_MAX;
    }
    if (strcmp(property, "item") == 0 && scope->dimension < length)
        return number(call_item(call, at, scope->dimension));
    if (strcmp(property, "word") == 0 && length)
        return number(value_at(&call->arg[at], scope->dimension, scope->model->process->who.word));
    if (strcmp(property, "product") == 0 && length)
        return number(product);
    if (strcmp(property, "nulls") == 0)
        return number(nulls);
    return strcmp(property, "length") == 0 ? number(length) : unknown;
}

static struct operand of_param(const struct scope *scope, int at, const char *property)
{
    const struct call *call = &scope->open->call;
    const struct api_param *param = &call->is->param[at];
    if (!property)
        return number(param->shape == SHAPE_VALUE ? call->arg[at].number
                                                  : call->arg[at].number || call->arg[at].data);
    if (strcmp(property, "text") == 0) {
        TEXT(text);
        render_param(&(struct render){&text, &scope->model->process->objects, false}, call, at);
        return words(keep_text(&text));
    }
    if (strcmp(property, "is_mem") == 0)
        return scope->model->unseen.maker[TYPE_MEM]
                   ? unknown
                   : number(arguments_passed_memory(scope->model, scope->open) != NULL);
    if (param->shape != SHAPE_VALUE)
        return of_array(scope, at, property);
    if (!api_is_handle(param->type))
        return unknown;
    return of_object(scope, model_at(scope->model, call, param->type, at), property);
}

struct operand operand_get(const struct scope *scope, const char *name, const char *property)
{
    const struct api_call *is = scope->open->call.is;
    int at = api_param_index(is, (struct api_name){name});
    if (at >= 0)
        return of_param(scope, at, property);
    if (property && strcmp(name, "device") == 0)
        return of_object(scope, model_device(scope->model, scope->open), property);
    if (property && strcmp(name, "arg") == 0)
        return of_argument(scope, property);
    if (strcmp(name, "d") == 0)
        return number(scope->dimension);
    if (strcmp(name, "in_d") == 0)
        return words(call_number(&scope->open->call, PARAM(dims)) == 1
                         ? ""
                         : keep_format(" in dimension %u", scope->dimension));
    if (strcmp(name, "call") == 0)
        return words(is->name);
    if (strcmp(name, "since") == 0)
        return (struct operand){true, is->version,
                                keep_format("OpenCL %d.%d", is->version / 10, is->version % 10)};
    if (strcmp(name, "all_devices") == 0)
        return all_devices(scope->model);
    if (strcmp(name, "answer_size") == 0)
        return answer_size(scope);
    for (size_t i = 0; i < api_constant_count && *name == 'C'; i++)
        if (strcmp(api_constant_name(&api_constants[i]), name) == 0)
            return number((uint64_t)api_constants[i].value);
    return unknown;
}
