#include "check/operands.h"

#include <inttypes.h>

#include "api/constants.h"
#include "base/keep.h"
#include "format/render.h"
#include "model/arguments.h"
#include "model/declarations.h"

/* What a property is read from. */
struct subject {
    struct model *model;
    const struct open_call *open;
    const struct call *call;
    unsigned dimension;
    int at;                            /* the parameter, or -1 */
    const struct model_object *object; /* for a property of objects */
    uint64_t key;                      /* of the property's row */
};

static const struct operand unknown;

static struct operand number(uint64_t value)
{
    return (struct operand){true, value, NULL};
}

static struct operand number_if(bool known, uint64_t value)
{
    return known ? number(value) : unknown;
}

static struct operand words(const char *text)
{
    return (struct operand){text != NULL, text && *text, text};
}

/* Of objects, from the tracer's own queries */

static uint64_t device_handle(const struct subject *of)
{
    const struct model_object *device = model_device(of->model, of->open);
    return device ? device->id.handle : 0;
}

static struct value answer(const struct subject *of)
{
    bool is_per_device = of->object->id.type == TYPE_KERNEL && of->key != CL_KERNEL_NUM_ARGS;
    return object_fact(of->object, of->key, is_per_device ? device_handle(of) : 0);
}

static struct operand whole_answer(const struct subject *of)
{
    const struct value value = answer(of);
    return number_if(value.data, value_at(&value, 0, value_size(&value)));
}

static struct operand answer_item(const struct subject *of)
{
    const struct value value = answer(of);
    return number_if(value.data, process_word(of->model->process, &value, of->dimension));
}

static struct operand answer_text(const struct subject *of)
{
    return words((const char *)answer(of).data);
}

static struct operand answer_list(const struct subject *of)
{
    struct strings parts = strings_split((const char *)answer(of).data, ";");
    return parts.count ? words(strings_join(&parts, ", ")) : unknown;
}

static struct operand version(const struct subject *of)
{
    const char *text = (const char *)answer(of).data;
    unsigned parsed = text ? api_parse_version(text) : 0;
    return parsed ? (struct operand){true, parsed, keep_format("%.10s", text)} : unknown;
}

static struct operand has_device(const struct subject *of)
{
    const struct value devices = answer(of);
    bool has = false;
    for (size_t i = 0; i < value_size(&devices) / of->model->process->who.word; i++)
        has |= process_word(of->model->process, &devices, i) == device_handle(of);
    return number_if(devices.data, has);
}

static struct operand object_name(const struct subject *of)
{
    return words(of->object->id.name);
}

/* Of objects, from how they were made and used */

static bool has_whole_history(const struct subject *of)
{
    return of->object->life.creator && !process_has_gaps(of->model->process);
}

static struct operand created(const struct subject *of)
{
    return number_if(model_sees_all(of->model, of->object->id.type),
                     of->object->life.creator != NULL);
}

static struct operand memory_size(const struct subject *of)
{
    return number_if(of->object->memory.size, of->object->memory.size);
}

static struct operand memory_flags(const struct subject *of)
{
    return number_if(of->object->life.creator, of->object->memory.flags);
}

static struct operand is_user_event(const struct subject *of)
{
    return number_if(of->object->life.creator, of->object->event.is_user);
}

static struct operand flags_of_queue(const struct subject *of)
{
    const struct model_object *queue = of->object->event.queue;
    return queue && queue->life.creator ? number(queue->queue.flags) : unknown;
}

static struct operand is_built(const struct subject *of)
{
    return number_if(has_whole_history(of), of->object->program.built);
}

static struct operand dynamic_local(const struct subject *of)
{
    return number_if(has_whole_history(of), of->object->kernel.dynamic_local);
}

static struct operand has_source(const struct subject *of)
{
    const struct model_object *program = of->object->kernel.program;
    return number_if(program && program->life.creator,
                     object_fact(program, CL_PROGRAM_SOURCE, 0).data != NULL);
}

static size_t first_unset(const struct model_object *kernel)
{
    size_t set = 0;
    while (set < kernel->kernel.args.count && kernel->kernel.args.item[set].set)
        set++;
    return set;
}

static struct operand has_unset(const struct subject *of)
{
    return number_if(has_whole_history(of),
                     first_unset(of->object) < object_fact_number(of->object, of->key, 0));
}

/* Of `arg`: the argument of the kernel that the call sets, or else the first that was never set */

static uint64_t argument_index(const struct subject *of)
{
    return call_has(of->call, PARAM(index)) ? call_number(of->call, PARAM(index))
                                            : first_unset(of->object);
}

static struct declaration argument(const struct subject *of)
{
    return declaration_of(of->object, argument_index(of), of->model->process->who.word);
}

static struct operand argument_label(const struct subject *of)
{
    const char *name = argument(of).name;
    return words(name ? keep_format("%" PRIu64 " (%s)", argument_index(of), name)
                      : keep_format("%" PRIu64, argument_index(of)));
}

static struct operand argument_type(const struct subject *of)
{
    return words(argument(of).type);
}

static struct operand argument_size(const struct subject *of)
{
    return number_if(argument(of).size, argument(of).size);
}

static struct operand argument_is_local(const struct subject *of)
{
    return number_if(argument(of).type, argument(of).is_local);
}

static struct operand argument_is_memory(const struct subject *of)
{
    return number_if(argument(of).type, argument(of).is_memory);
}

/* Of parameters */

static struct operand plain_value(const struct subject *of)
{
    const struct value *value = &of->call->arg[of->at];
    bool is_number = of->call->is->param[of->at].shape == SHAPE_VALUE;
    return number(is_number ? value->number : value->number || value->data);
}

static struct operand as_traced(const struct subject *of)
{
    TEXT(text);
    render_param(&(struct render){&text, &of->model->process->objects, false}, of->call, of->at);
    return words(keep_text(&text));
}

static struct operand length(const struct subject *of)
{
    return number(call_length(of->call, of->at));
}

static struct operand item(const struct subject *of)
{
    return number_if(of->dimension < call_length(of->call, of->at),
                     call_item(of->call, of->at, of->dimension));
}

static struct operand product(const struct subject *of)
{
    uint64_t all = 1;
    for (size_t k = 0; k < call_length(of->call, of->at); k++)
        if (__builtin_mul_overflow(all, call_item(of->call, of->at, k), &all))
            all = UINT64_MAX;
    return number_if(call_length(of->call, of->at), all);
}

static struct operand has_null(const struct subject *of)
{
    bool has = false;
    for (size_t k = 0; k < call_length(of->call, of->at); k++)
        has |= !call_item(of->call, of->at, k);
    return number(has);
}

static struct operand is_mem(const struct subject *of)
{
    return number_if(!of->model->unseen.maker[TYPE_MEM],
                     arguments_passed_memory(of->model, of->open) != NULL);
}

static struct operand image_type(const struct subject *of)
{
    const struct value *desc = &of->call->arg[of->at];
    return number_if(desc->data, value_at(desc, 0, sizeof(cl_mem_object_type)));
}

/* The key is the field's place among the words of a cl_image_desc. */
static struct operand image_field(const struct subject *of)
{
    const struct value *desc = &of->call->arg[of->at];
    return number_if(desc->data, process_word(of->model->process, desc, (size_t)of->key));
}

/* Of the call */

static struct operand dimension(const struct subject *of)
{
    return number(of->dimension);
}

static struct operand in_dimension(const struct subject *of)
{
    bool has_one = call_number(of->call, PARAM(dims)) == 1;
    return words(has_one ? "" : keep_format(" in dimension %u", of->dimension));
}

static struct operand queue_asks(const struct subject *of)
{
    int at = api_param_index(of->call->is, PARAM(properties));
    const struct value *list = &of->call->arg[LARGER(at, 0)];
    return number_if(at >= 0,
                     api_queue_flags(list->data, value_size(list) / sizeof(cl_queue_properties)));
}

static struct operand call_name(const struct subject *of)
{
    return words(of->call->is->name);
}

static struct operand call_version(const struct subject *of)
{
    unsigned since = of->call->is->version;
    return (struct operand){true, since, keep_format("OpenCL %u.%u", since / 10, since % 10)};
}

static struct operand all_devices(const struct subject *of)
{
    TEXT(list);
    const struct render render = {&list, &of->model->process->objects, false};
    FOR_EACH (each, &of->model->objects) {
        const struct model_object *object = *each;
        const char *name = object_fact_text(object, CL_DEVICE_NAME, 0);
        cl_device_type type = object_fact_number(object, CL_DEVICE_TYPE, 0);
        if (!name || !type)
            continue;
        text_item(&list, "; ", name);
        TEXT_LITERAL(&list, " (");
        render_number(&render, TYPE_DEVICE_TYPE, type & ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT);
        TEXT_LITERAL(&list, " on ");
        render_number(&render, TYPE_PLATFORM, object->device.platform);
        text_char(&list, ')');
    }
    return words(list.size ? keep_text(&list) : "none");
}

/* The least size of a query's answer. */
static struct operand answer_size(const struct subject *of)
{
    uint64_t key = call_number(of->call, PARAM(param));
    const struct api_constant *constant = api_constant(TYPE_NAME, (int64_t)key);
    const struct value known =
        object_fact(model_subject(of->model, of->call),
                    key == CL_PROGRAM_BUILD_LOG ? FACT_FAILED_LOG : key, ANY_AUX);
    if (known.data)
        return number(known.number);
    if (!constant || constant->answer == TYPE_BYTES)
        return unknown;
    return number(constant->width ? constant->width : of->model->process->who.word);
}

static struct operand constant_value(const struct subject *of)
{
    return number(of->key);
}

/* Who has a property, if not the objects of one type. */
enum { OF_CALL = TYPE_COUNT, OF_ARGUMENT, OF_PARAMETER, OF_ARRAY, OWNERS };

static const struct property {
    unsigned owner;
    const char *name;
    struct operand (*read)(const struct subject *of);
    uint64_t key;
} properties[] = {
    {TYPE_DEVICE, "name", object_name},
    {TYPE_DEVICE, "version", version, CL_DEVICE_VERSION},
    {TYPE_DEVICE, "max_group", whole_answer, CL_DEVICE_MAX_WORK_GROUP_SIZE},
    {TYPE_DEVICE, "max_items", answer_item, CL_DEVICE_MAX_WORK_ITEM_SIZES},
    {TYPE_DEVICE, "local_memory", whole_answer, CL_DEVICE_LOCAL_MEM_SIZE},
    {TYPE_DEVICE, "max_alloc", whole_answer, CL_DEVICE_MAX_MEM_ALLOC_SIZE},
    {TYPE_DEVICE, "align_bits", whole_answer, CL_DEVICE_MEM_BASE_ADDR_ALIGN},
    {TYPE_DEVICE, "queue_flags", whole_answer, CL_DEVICE_QUEUE_PROPERTIES},
    {TYPE_DEVICE, "max_width", whole_answer, CL_DEVICE_IMAGE2D_MAX_WIDTH},
    {TYPE_DEVICE, "max_height", whole_answer, CL_DEVICE_IMAGE2D_MAX_HEIGHT},
    {TYPE_DEVICE, "has_images", whole_answer, CL_DEVICE_IMAGE_SUPPORT},
    {TYPE_DEVICE, "has_pipes", whole_answer, CL_DEVICE_PIPE_SUPPORT},
    {TYPE_DEVICE, "svm", whole_answer, CL_DEVICE_SVM_CAPABILITIES},
    {TYPE_DEVICE, "can_run", whole_answer, CL_DEVICE_EXECUTION_CAPABILITIES},
    {TYPE_DEVICE, "il", answer_text, CL_DEVICE_IL_VERSION},
    {TYPE_DEVICE, "own_queues", whole_answer, CL_DEVICE_MAX_ON_DEVICE_QUEUES},
    {TYPE_CONTEXT, "has_device", has_device, CL_CONTEXT_DEVICES},
    {TYPE_MEM, "created", created},
    {TYPE_MEM, "size", memory_size},
    {TYPE_MEM, "flags", memory_flags},
    {TYPE_MEM, "width", whole_answer, CL_IMAGE_WIDTH},
    {TYPE_MEM, "height", whole_answer, CL_IMAGE_HEIGHT},
    {TYPE_PROGRAM, "built", is_built},
    {TYPE_PROGRAM, "kernels", answer_list, CL_PROGRAM_KERNEL_NAMES},
    {TYPE_KERNEL, "name", object_name},
    {TYPE_KERNEL, "args", whole_answer, CL_KERNEL_NUM_ARGS},
    {TYPE_KERNEL, "has_unset", has_unset, CL_KERNEL_NUM_ARGS},
    {TYPE_KERNEL, "has_source", has_source},
    {TYPE_KERNEL, "group", whole_answer, CL_KERNEL_WORK_GROUP_SIZE},
    {TYPE_KERNEL, "required", answer_item, CL_KERNEL_COMPILE_WORK_GROUP_SIZE},
    {TYPE_KERNEL, "static_local", whole_answer, CL_KERNEL_LOCAL_MEM_SIZE},
    {TYPE_KERNEL, "dynamic_local", dynamic_local},
    {TYPE_EVENT, "is_user", is_user_event},
    {TYPE_EVENT, "queue_flags", flags_of_queue},
    {TYPE_BYTES, "is_mem", is_mem},
    {TYPE_IMAGE_DESC, "type", image_type},
    {TYPE_IMAGE_DESC, "width", image_field, 1},
    {TYPE_IMAGE_DESC, "height", image_field, 2},
    {OF_ARGUMENT, "label", argument_label},
    {OF_ARGUMENT, "type", argument_type},
    {OF_ARGUMENT, "size", argument_size},
    {OF_ARGUMENT, "is_local", argument_is_local},
    {OF_ARGUMENT, "is_memory", argument_is_memory},
    {OF_PARAMETER, "", plain_value},
    {OF_PARAMETER, "text", as_traced},
    {OF_ARRAY, "length", length},
    {OF_ARRAY, "item", item},
    {OF_ARRAY, "product", product},
    {OF_ARRAY, "has_null", has_null},
    {OF_CALL, "queue_asks", queue_asks},
    {OF_CALL, "d", dimension},
    {OF_CALL, "in_d", in_dimension},
    {OF_CALL, "call", call_name},
    {OF_CALL, "since", call_version},
    {OF_CALL, "all_devices", all_devices},
    {OF_CALL, "answer_size", answer_size},
};
_Static_assert(OWNERS <= 64, "owners make a set");

/* Its `read` is NULL if there is none. */
static struct property find(uint64_t owners, const char *name)
{
    for (const struct property *each = properties; each < properties + LENGTH(properties); each++)
        if (API_IN(each->owner, owners) && strcmp(each->name, name) == 0)
            return *each;
    return (struct property){0};
}

static uint64_t owners_of(const struct api_param *param)
{
    uint64_t owners =
        API_FLAG(OF_PARAMETER) | (param->shape == SHAPE_VALUE ? 0 : API_FLAG(OF_ARRAY));
    bool is_one = param->shape == SHAPE_VALUE || !api_is_handle(param->type);
    return owners | (is_one ? API_FLAG(param->type) : 0);
}

static struct property resolve(const struct api_call *call, const struct operand_name *name)
{
    int at = api_param_index(call, (struct api_name){name->name});
    if (at >= 0)
        return find(owners_of(&call->param[at]), name->property);
    if (strcmp(name->name, "device") == 0)
        return find(API_FLAG(TYPE_DEVICE), name->property);
    if (strcmp(name->name, "arg") == 0)
        return find(API_FLAG(OF_ARGUMENT), name->property);
    if (*name->property)
        return (struct property){0};
    for (size_t i = 0; i < api_constant_count && *name->name == 'C'; i++)
        if (strcmp(api_constant_name(&api_constants[i]), name->name) == 0)
            return (struct property){OF_CALL, "", constant_value, (uint64_t)api_constants[i].value};
    return find(API_FLAG(OF_CALL), name->name);
}

bool operand_exists(const struct api_call *call, const struct operand_name *name)
{
    return resolve(call, name).read;
}

struct operand operand_get(const struct scope *scope, const struct operand_name *name)
{
    const struct call *call = &scope->open->call;
    const struct property property = resolve(call->is, name);
    struct subject of = {scope->model,
                         scope->open,
                         call,
                         scope->dimension,
                         api_param_index(call->is, (struct api_name){name->name}),
                         .key = property.key};
    if (!property.read)
        return unknown;
    if (property.owner == OF_ARGUMENT)
        of.object = model_first(of.model, call, TYPE_KERNEL);
    else if (!api_is_handle(property.owner))
        return property.read(&of);
    else if (of.at >= 0)
        of.object = model_at(of.model, call, property.owner, of.at);
    else
        of.object = model_device(of.model, of.open);
    return of.object ? property.read(&of) : unknown;
}
