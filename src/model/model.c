#include "model/model.h"

#include "api/constants.h"

enum { ARGS_LIMIT = 4096 };

struct thing *model_look_up(struct model *model, unsigned type, uint64_t handle)
{
    struct objects *objects = &model->process->objects;
    struct object *object = objects_get(objects, type, handle);
    if (!object)
        return NULL;
    size_t room = model->things.room;
    struct thing *thing = MUST_AT(&model->things, object->index);
    if (model->things.room != room)
        memset(model->recent, 0, sizeof model->recent);
    thing->object = object;
    thing->handle = handle;
    model->recent[model_recent_at(type, handle)] =
        (struct recent){objects_key(type, handle), thing};
    return thing;
}

struct details *thing_details(struct thing *thing)
{
    if (!thing->details)
        thing->details = must_have(calloc(1, sizeof *thing->details));
    return thing->details;
}

static void forget_details(struct thing *thing)
{
    struct details *details = thing->details;
    if (!details)
        return;
    FOR_EACH (fact, &details->facts)
        free(fact->data);
    VECTOR_FREE(&details->facts);
    VECTOR_FREE(&details->args);
    VECTOR_FREE(&details->backlog.ring);
    free(details);
    thing->details = NULL;
}

static struct stored_fact *find_fact(const struct thing *thing, uint64_t key, uint64_t aux)
{
    if (thing && thing->details)
        FOR_EACH (fact, &thing->details->facts)
            if (fact->key == key && (aux == MODEL_ANY || fact->aux == aux))
                return fact;
    return NULL;
}

struct value thing_fact(const struct thing *thing, uint64_t key, uint64_t aux)
{
    const struct stored_fact *fact = find_fact(thing, key, aux);
    return fact ? (struct value){fact->size, fact->data} : (struct value){0};
}

/* The copy ends with a NUL, so that texts can be used as they are. */
static void store_fact(struct thing *thing, uint64_t key, uint64_t aux, const struct value *value)
{
    if (!thing || !value->data)
        return;
    struct stored_fact *fact = find_fact(thing, key, aux);
    if (!fact)
        fact = MUST_ADD(&thing_details(thing)->facts);
    uint8_t *copy = must_have(calloc(1, value_size(value) + 1));
    memcpy(copy, value->data, value_size(value));
    free(fact->data);
    *fact = (struct stored_fact){key, aux, value_size(value), copy};
}

/* OpenCL numbers its queries in blocks, one for each type of object. */
static unsigned subject_type(uint64_t key)
{
    return key == FACT_FAILED_LOG              ? TYPE_PROGRAM
           : key >= CL_KERNEL_FUNCTION_NAME    ? TYPE_KERNEL
           : key >= CL_PROGRAM_REFERENCE_COUNT ? TYPE_PROGRAM
           : key >= CL_MEM_TYPE                ? TYPE_MEM
           : key >= CL_CONTEXT_REFERENCE_COUNT ? TYPE_CONTEXT
                                               : TYPE_DEVICE;
}

static void take_fact(struct model *model, const struct fact *fact)
{
    model->untraced |= fact->key == FACT_UNTRACED;
    if (fact->key < CL_DEVICE_TYPE && fact->key != FACT_FAILED_LOG)
        return;
    struct thing *thing = model_thing(model, subject_type(fact->key), fact->subject);
    if (thing && fact->key == CL_KERNEL_FUNCTION_NAME)
        forget_details(thing);
    if (thing && fact->key == CL_DEVICE_PLATFORM)
        thing->platform = value_at(&fact->value, 0, model->process->who.word);
    store_fact(thing, fact->key, fact->aux, &fact->value);
}

uint64_t call_number(const struct call *call, const char *name)
{
    int index = api_param_index(call->is, (struct api_name){name});
    return index < 0 ? 0 : call->arg[index].number;
}

struct thing *model_param(struct model *model, const struct call *call, const char *name)
{
    int index = api_param_index(call->is, (struct api_name){name});
    if (index < 0 || !api_is_handle(call->is->param[index].type))
        return NULL;
    return model_thing(model, call->is->param[index].type, call_item(call, index, 0));
}

struct thing *model_first(struct model *model, const struct call *call, unsigned type)
{
    for (int i = 0; i < call->is->count; i++)
        if (call->is->param[i].type == type && !api_is_output(&call->is->param[i]))
            return model_thing(model, type, call_item(call, i, 0));
    return NULL;
}

const char *model_kernel_name(const struct model *model, const struct open_call *open)
{
    int at = open->layout->kernel;
    const struct object *kernel =
        at < 0 ? NULL
               : objects_find(&model->process->objects, TYPE_KERNEL, open->call.arg[at].number);
    return kernel ? kernel->name : NULL;
}

struct kernel_arg *model_argument(struct model *model, const struct call *call)
{
    struct thing *kernel = model_thing(model, TYPE_KERNEL, call->arg[SET_KERNEL].number);
    if (!kernel || call->arg[SET_INDEX].number >= ARGS_LIMIT)
        return NULL;
    return MUST_AT(&thing_details(kernel)->args, (size_t)call->arg[SET_INDEX].number);
}

struct thing *model_passed_mem(struct model *model, const struct call *call)
{
    unsigned word = model->process->who.word;
    if (call->is->count <= SET_VALUE || value_size(&call->arg[SET_VALUE]) != word)
        return NULL;
    uint64_t handle = value_at(&call->arg[SET_VALUE], 0, word);
    return objects_find(&model->process->objects, TYPE_MEM, handle)
               ? model_thing(model, TYPE_MEM, handle)
               : NULL;
}

uint64_t model_bytes_moved(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    int region = open->layout->region;
    if (open->layout->size >= 0 || region < 0)
        return open->layout->size >= 0 ? call->arg[open->layout->size].number : 0;
    uint64_t element = 1;
    for (int i = 0; i < region; i++)
        if (call->is->param[i].type == TYPE_MEM) {
            struct value size = thing_fact(model_thing(model, TYPE_MEM, call->arg[i].number),
                                           CL_IMAGE_ELEMENT_SIZE, 0);
            element = LARGER(element, value_at(&size, 0, model->process->who.word));
        }
    return element * call_item(call, region, 0) * call_item(call, region, 1) *
           call_item(call, region, 2);
}

/* The context of the call's first object that has one. */
static uint64_t context_of(struct model *model, const struct open_call *open)
{
    for (unsigned left = open->layout->handles; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        const struct thing *thing =
            model_thing(model, open->call.is->param[i].type, call_item(&open->call, i, 0));
        if (thing && thing->context)
            return thing->context;
    }
    return 0;
}

struct thing *model_device(struct model *model, const struct open_call *open)
{
    const struct thing *queue = model_first(model, &open->call, TYPE_QUEUE);
    if (queue)
        return model_thing(model, TYPE_DEVICE, queue->device);
    struct thing *device = model_param(model, &open->call, "device");
    if (device)
        return device;
    unsigned word = model->process->who.word;
    struct value all = thing_fact(model_thing(model, TYPE_CONTEXT, context_of(model, open)),
                                  CL_CONTEXT_DEVICES, 0);
    return value_size(&all) == word ? model_thing(model, TYPE_DEVICE, value_at(&all, 0, word))
                                    : NULL;
}

static uint64_t queue_flags(const struct call *call)
{
    int at = api_param_index(call->is, PARAM(properties));
    if (at < 0 || call->is->param[at].shape == SHAPE_VALUE)
        return call_number(call, "properties");
    for (size_t k = 0; k < call_length(call, at); k += 2)
        if (call_item(call, at, k) == CL_QUEUE_PROPERTIES)
            return call_item(call, at, k + 1);
    return 0;
}

static uint64_t image_size(const struct model *model, const struct thing *image)
{
    static const uint64_t factors[] = {CL_IMAGE_ELEMENT_SIZE, CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT,
                                       CL_IMAGE_DEPTH};
    uint64_t size = 1;
    for (size_t i = 0; i < LENGTH(factors); i++) {
        struct value factor = thing_fact(image, factors[i], 0);
        size *= LARGER(value_at(&factor, 0, model->process->who.word), 1);
    }
    return size;
}

static void describe_kernel(struct model *model, const struct call *call, uint64_t handle)
{
    const struct thing *original = model_first(model, call, TYPE_KERNEL);
    struct thing copy =
        original ? *original : (struct thing){.parent = call_number(call, "program")};
    struct thing *kernel = model_thing(model, TYPE_KERNEL, handle);
    kernel->parent = copy.parent;
    if (copy.details && copy.details != kernel->details)
        FOR_EACH (arg, &copy.details->args)
            *MUST_ADD(&thing_details(kernel)->args) = *arg;
}

static void describe(struct model *model, const struct open_call *open, struct thing *thing,
                     unsigned type)
{
    const struct call *call = &open->call;
    int source = api_param_index(call->is, PARAM(source));
    /* The facts about a new object come before its creation; older ones are about its forebear. */
    if (type == TYPE_QUEUE || (type == TYPE_PROGRAM && call->is->role != ROLE_BUILD) ||
        (type == TYPE_MEM && api_param_index(call->is, PARAM(format)) < 0))
        forget_details(thing);
    if (type == TYPE_CONTEXT)
        thing->context = thing->handle;
    if (type == TYPE_PROGRAM && source >= 0)
        store_fact(thing, CL_PROGRAM_SOURCE, 0, &call->arg[source]);
    if (type == TYPE_QUEUE) {
        thing->device = call_number(call, "device");
        thing->flags = queue_flags(call);
    }
    if (type == TYPE_MEM) {
        int region = open->layout->region;
        thing->flags = call_number(call, "flags");
        thing->size = region >= 0      ? call_item(call, region, 1)
                      : thing->details ? image_size(model, thing)
                                       : call_number(call, "size");
    }
    if (type == TYPE_KERNEL)
        describe_kernel(model, call, thing->handle);
}

static void take_result(struct model *model, const struct open_call *open, unsigned type,
                        uint64_t handle)
{
    const struct call *call = &open->call;
    uint64_t context = context_of(model, open);
    struct thing *thing = model_thing(model, type, handle);
    if (!thing || type == TYPE_PLATFORM)
        return;
    if (type == TYPE_DEVICE) {
        thing->platform = call_number(call, "platform");
        return;
    }
    *thing = (struct thing){.object = thing->object,
                            .handle = handle,
                            .created = true,
                            .references = 1,
                            .context = context,
                            .created_at = call->caller,
                            .creator = call->is,
                            .cause = call->status == CL_SUCCESS ? NULL : thing->cause,
                            .details = thing->details};
    if (type == TYPE_EVENT)
        thing->unset = call->is->role == ROLE_CREATE && call->is->group == GROUP_EVENT;
    else
        describe(model, open, thing, type);
}

static void take_answer(struct model *model, const struct call *call, int at)
{
    unsigned word = model->process->who.word;
    const struct api_constant *key =
        value_size(&call->arg[at]) == word
            ? api_constant(TYPE_NAME, (int64_t)call_number(call, "param"))
            : NULL;
    struct thing *thing = key && api_is_handle(key->answer)
                              ? model_thing(model, key->answer, value_at(&call->arg[at], 0, word))
                              : NULL;
    if (thing && thing->references <= 0)
        thing->borrowed = true;
}

static void take_outputs(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    if (api_is_handle(call->is->result_type))
        take_result(model, open, call->is->result_type, call->result);
    for (unsigned left = open->layout->outputs; left; left &= left - 1) {
        int i = __builtin_ctz(left);
        unsigned type = call->is->param[i].type;
        if (type == TYPE_ANSWER)
            take_answer(model, call, i);
        for (size_t k = 0; api_is_handle(type) && k < call_length(call, i); k++)
            take_result(model, open, type, call_item(call, i, k));
    }
}

static void take_argument(struct model *model, const struct call *call)
{
    const struct thing *mem = model_passed_mem(model, call);
    struct kernel_arg arg = {.set = true};
    if (mem) {
        arg.mem = mem->handle;
        arg.mem_number = model_object(model, mem)->number;
    } else if (call->is->count > SET_VALUE && !call->arg[SET_VALUE].data) {
        arg.local_size = call->arg[SET_SIZE].number;
    }
    struct kernel_arg *old = model_argument(model, call);
    if (!old)
        return;
    if (arg.local_size > old->local_size)
        model_first(model, call, TYPE_KERNEL)->details->fits = false;
    arg.takes_any = old->takes_any;
    *old = arg;
}

static struct thing *subject_of(struct model *model, const struct call *call)
{
    unsigned type = call->is->param[0].type;
    return api_is_handle(type) ? model_thing(model, type, call->arg[0].number) : NULL;
}

static void count_reference(struct model *model, const struct call *call, int change)
{
    struct thing *thing = subject_of(model, call);
    if (!thing || (thing->references += change) != 0)
        return;
    thing->released_at = call->caller;
    model->releases += call->is->param[0].type == TYPE_MEM;
}

static void take_leave(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    const struct api_call *is = call->is;
    if (is->role == (call->status == CL_SUCCESS ? ROLE_RETAIN : ROLE_RELEASE))
        count_reference(model, call, 1);
    if (call->status != CL_SUCCESS && !call->result)
        return;
    if (is->role == ROLE_SET_ARG && is->count > SET_INDEX) {
        take_argument(model, call);
        return;
    }
    take_outputs(model, open);
    struct thing *subject =
        is->role == ROLE_OTHER || is->role == ROLE_BUILD ? subject_of(model, call) : NULL;
    int options = is->role == ROLE_BUILD ? api_param_index(is, PARAM(options)) : -1;
    if (subject && options >= 0 && is->param[0].type == TYPE_PROGRAM)
        subject->flags = hash_bytes(0, call->arg[options].data, value_size(&call->arg[options]));
    if (subject && call_number(call, "callback"))
        subject->borrowed = true;
    else if (subject && is->group == GROUP_EVENT)
        subject->unset = false;
    commands_update(model, open);
}

const struct span *model_update(const struct event *event)
{
    struct model *model = model_of(event->process);
    struct open_call *open = event->open;
    if (event->kind == EVENT_ENTER) {
        open->serial = model->serial;
        if (open->call.is->role == ROLE_RELEASE)
            count_reference(model, &open->call, -1);
    } else if (event->kind == EVENT_LEAVE) {
        take_leave(model, open);
    } else if (event->kind == EVENT_FACT && event->fact.key == FACT_DEVICE_TIME) {
        return commands_take_times(model, &event->fact);
    } else if (event->kind == EVENT_FACT && event->fact.key == FACT_TIMED && open) {
        open->timed = event->fact.subject;
    } else if (event->kind == EVENT_FACT) {
        take_fact(model, &event->fact);
    }
    return NULL;
}

void model_free(struct process *process)
{
    struct model *model = model_of(process);
    FOR_EACH (thing, &model->things)
        forget_details(thing);
    VECTOR_FREE(&model->things);
    VECTOR_FREE(&model->spans);
    VECTOR_FREE(&model->free_spans);
    map_free(&model->awaited);
    free(model);
    process->model = NULL;
}
