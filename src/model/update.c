#include "model/update.h"

#include "model/arguments.h"
#include "model/commands.h"
#include "model/results.h"
#include "model/transfers.h"

static bool is_link_with_callback(const struct open_call *open)
{
    return open->call.is->result_type == TYPE_PROGRAM &&
           call_number_at(&open->call, open->layout->callback);
}

static void let_go_of(struct model *model, struct model_object *memory)
{
    model->memory_held -= memory->memory.own_size;
    memory->memory.own_size = 0;
}

static void begin_free(struct model *model, const struct call *call)
{
    int at = allocations_freed_by(call);
    for (size_t k = 0; at >= 0 && k < call_length(call, at); k++) {
        struct model_object *shared = model_find(model, TYPE_POINTER, call_item(call, at, k));
        if (shared)
            let_go_of(model, shared);
    }
    allocations_begin_free(&model->allocations, call);
}

static void count_reference(struct model *model, const struct call *call, int change)
{
    struct model_object *object = model_subject(model, call);
    if (!object)
        return;
    if (model->linking && object->id.type == TYPE_PROGRAM && object->life.references <= 0) {
        object->program.early_references += change;
        return;
    }
    object->life.references += change;
    if (object->life.references != 0)
        return;
    object->life.released_by = call->caller;
    if (object->id.type == TYPE_MEM) {
        model->memory_releases++;
        let_go_of(model, object);
    }
}

void update_enter(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    *model_call(model, open) = (struct call_state){model->commands, model->facts};
    if (call->is->role == ROLE_RELEASE)
        count_reference(model, call, -1);
    else if (call->is->role == ROLE_FREE)
        begin_free(model, call);
    else if (is_link_with_callback(open))
        model->linking++;
}

/* What tells one mapping from another, from its map call or its unmap call. */
static struct mapping mapping_of(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    struct mapping mapping = {
        .pointer = call->result ? call->result : call_number_at(call, open->layout->ptr),
        .memory = model_first(model, call, TYPE_MEM),
    };
    if (mapping.memory) {
        mapping.generation = mapping.memory->generation;
        return mapping;
    }
    const struct allocation *allocation = allocations_find(&model->allocations, mapping.pointer);
    mapping.allocation = allocation ? allocation->serial : 0;
    return mapping;
}

/* NULL also where a mapping means nothing. */
static struct model_object *root_of(const struct model *model, const struct mapping *mapping)
{
    if (mapping->memory)
        return mapping->memory->memory.root;
    struct model_object *shared = model_shared(model, mapping->pointer);
    return shared && !(shared->memory.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) ? shared : NULL;
}

static void take_map(struct model *model, const struct open_call *open)
{
    struct mapping mapping = mapping_of(model, open);
    mapping.size = transfer_bytes(model, open);
    mapping.caller = open->call.caller;
    mapping.writes = call_number(&open->call, PARAM(flags)) != CL_MAP_READ;
    if (mapping.memory) {
        mapping.number = mapping.memory->id.number;
        mapping.pinned = mapping.memory->memory.pinned;
        mapping.offset = call_number(&open->call, PARAM(offset));
    }
    struct model_object *root = root_of(model, &mapping);
    if (root)
        root->memory.mappings++;
    mappings_add(&model->mappings, &mapping);
}

static void take_unmap(struct model *model, const struct open_call *open)
{
    const struct mapping mapping = mapping_of(model, open);
    struct model_object *root = root_of(model, &mapping);
    if (mappings_take_back(&model->mappings, &mapping) && root)
        root->memory.mappings--;
}

/* The host needs no call to write fine-grained or unified memory. */
static void take_allocation(struct model *model, const struct call *call)
{
    allocations_add(&model->allocations, call);
    struct model_object *object = model_get(model, TYPE_POINTER, call->result);
    cl_mem_flags flags = call_number(call, PARAM(flags));
    object_renew(object, model->facts);
    object->life.created_by = call->caller;
    object->memory = (struct memory_state){
        .size = call_number(call, PARAM(size)),
        .flags = flags,
        .starts_blank = call_has(call, PARAM(flags)) && !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER),
        .root = object,
        .root_generation = object->generation,
        .own_size = call_number(call, PARAM(size)),
    };
    model->memory_held += object->memory.own_size;
}

static void take_inner_pointers(struct model *model, const struct open_call *open)
{
    const struct value *list = &open->call.arg[open->layout->value];
    for (size_t i = 0; i < value_size(list) / model->process->who.word; i++) {
        struct model_object *shared = model_shared(model, process_word(model->process, list, i));
        if (shared)
            shared->memory.has_alias = true;
    }
}

static void take_build(struct model_object *program, const struct call *call)
{
    int options = api_param_index(call->is, PARAM(options));
    program->program.built = true;
    if (options >= 0)
        program->program.options_hash =
            hash_bytes(0, call->arg[options].data, value_size(&call->arg[options]));
}

static void take_queue_property(struct queue_state *queue, const struct call *call)
{
    cl_command_queue_properties flags = call_number(call, PARAM(properties));
    queue->flags = call_number(call, PARAM(enable)) ? queue->flags | flags : queue->flags & ~flags;
}

static void take_user_status(struct model *model, struct event_state *event)
{
    model->order.unset_events -= event->unset;
    event->unset = false;
}

/* For the calls that change the object that they begin with. */
static void take_change(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    struct model_object *subject = model_subject(model, call);
    if (!subject || format_has_result(call->is))
        return;
    unsigned type = subject->id.type;
    if (type == TYPE_PROGRAM && call->is->role == ROLE_BUILD)
        take_build(subject, call);
    bool calls_back = call_number_at(call, open->layout->callback);
    if (calls_back && type != TYPE_PROGRAM && model->process->version == 1)
        model->order.doubt = "a callback, which this recording's format does not show";
    if (calls_back)
        subject->life.borrowed = true;
    else if (type == TYPE_EVENT && call->is->group == GROUP_EVENT)
        take_user_status(model, &subject->event);
    else if (type == TYPE_KERNEL && open->layout->value >= 0)
        take_inner_pointers(model, open);
    else if (type == TYPE_QUEUE && call->is->group == GROUP_QUEUE)
        take_queue_property(&subject->queue, call);
}

static const struct span *take_success(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    if (open->layout->outputs || call->result)
        results_take(model, open);
    switch (call->is->role) {
    case ROLE_RETAIN:
        count_reference(model, call, 1);
        break;
    case ROLE_ALLOC:
        if (call->result)
            take_allocation(model, call);
        break;
    case ROLE_MAP:
        take_map(model, open);
        break;
    case ROLE_UNMAP:
        take_unmap(model, open);
        break;
    case ROLE_BUILD:
    case ROLE_OTHER:
        take_change(model, open);
        break;
    default:
        break;
    }
    return commands_take_call(model, open);
}

static void cancel_timing(struct model *model, const struct open_call *open)
{
    uint64_t timed = model_call(model, open)->timed;
    if (timed)
        spans_cancel(&model->spans, timed);
}

static void take_failure(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    cancel_timing(model, open);
    if (call->is->role == ROLE_RELEASE)
        count_reference(model, call, 1);
    else if (call->is->role == ROLE_FREE)
        allocations_undo_free(&model->allocations, call);
    else if (call->result) /* A link that fails still gives a program, for its log. */
        results_take(model, open);
    else if (api_is_build_failure(call->status) && call_number_at(call, open->layout->callback))
        take_change(model, open);
}

const struct span *update_leave(struct model *model, const struct open_call *open)
{
    if (open->call.is->role == ROLE_SET_ARG && open->call.status == CL_SUCCESS) {
        arguments_set(model, open);
        return NULL;
    }
    if (UNLIKELY(model->linking) && is_link_with_callback(open))
        model->linking--;
    if (LIKELY(open->call.status == CL_SUCCESS))
        return take_success(model, open);
    take_failure(model, open);
    return NULL;
}

/* The types of what the call would have given. */
static uint64_t types_made_by(const struct open_call *open)
{
    const struct api_call *is = open->call.is;
    uint64_t types = is->role == ROLE_ALLOC ? API_FLAG(TYPE_POINTER) : 0;
    if (api_is_handle(is->result_type))
        types |= API_FLAG(is->result_type);
    FOR_EACH_PARAM (i, open->layout->outputs)
        if (api_is_handle(is->param[i].type) && open->call.arg[i].number)
            types |= API_FLAG(is->param[i].type);
    return types;
}

/* The call may or may not have done its work. Each effect is taken in the way that accuses the
 * program of nothing. */
void update_abandon(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    struct model_object *subject = model_subject(model, call);
    cancel_timing(model, open);
    if (model->linking && is_link_with_callback(open))
        model->linking--;
    unseen_add(&model->unseen, call->is->name, (struct effects){types_made_by(open)});
    switch (call->is->role) {
    case ROLE_RETAIN:
    case ROLE_RELEASE:
        if (subject)
            subject->life.uncounted = true;
        break;
    case ROLE_SET_ARG:
        arguments_set_unknown(model, open);
        break;
    case ROLE_UNMAP:
        take_unmap(model, open);
        break;
    case ROLE_BUILD:
    case ROLE_OTHER:
        take_change(model, open);
        break;
    default:
        break;
    }
}

/* OpenCL numbers its queries in blocks, one for each type of object. TYPE_COUNT for a fact that is
 * no query. */
static unsigned subject_type(uint64_t key)
{
    static const struct {
        uint64_t first_key;
        enum api_type type;
    } blocks[] = {
        {CL_KERNEL_FUNCTION_NAME, TYPE_KERNEL},
        {CL_PROGRAM_REFERENCE_COUNT, TYPE_PROGRAM},
        {CL_MEM_TYPE, TYPE_MEM},
        {CL_CONTEXT_REFERENCE_COUNT, TYPE_CONTEXT},
        {CL_DEVICE_TYPE, TYPE_DEVICE},
    };
    for (size_t i = 0; i < LENGTH(blocks); i++)
        if (key >= blocks[i].first_key)
            return blocks[i].type;
    if (key == FACT_DEVICE_PLACE)
        return TYPE_DEVICE;
    return key == FACT_FAILED_LOG ? TYPE_PROGRAM : TYPE_COUNT;
}

static void take_answer(struct model *model, const struct fact *fact)
{
    unsigned type = subject_type(fact->key);
    struct model_object *object = type == TYPE_COUNT ? NULL : model_get(model, type, fact->subject);
    if (!object)
        return;
    if (fact->key == CL_DEVICE_PLATFORM)
        object->device.platform = process_word(model->process, &fact->value, 0);
    object_store_fact(object, fact, ++model->facts);
}

const struct span *update_fact(struct model *model, const struct event *event)
{
    const struct fact *fact = &event->fact;
    if (fact->key == FACT_DEVICE_TIME)
        return commands_take_time(model, fact);
    if (fact->key == FACT_TIMED && event->open) {
        model_call(model, event->open)->timed = fact->subject;
    } else if (fact->key == FACT_CALLBACK) {
        commands_take_callback(model, fact);
    } else if (fact->key == FACT_UNTRACED) {
        const char *function = process_fact_name(model->process, fact);
        unseen_add(&model->unseen, function, unseen_effects(function));
    } else {
        take_answer(model, fact);
    }
    return NULL;
}
