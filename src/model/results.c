#include "model/results.h"

#include "api/constants.h"
#include "model/arguments.h"

static cl_command_queue_properties queue_flags(const struct call *call)
{
    int at = api_param_index(call->is, PARAM(properties));
    if (at < 0 || call->is->param[at].shape == SHAPE_VALUE)
        return call_number_at(call, at);
    const struct value *list = &call->arg[at];
    return api_queue_flags(list->data, value_size(list) / sizeof(cl_queue_properties));
}

static uint64_t image_size(const struct model_object *image)
{
    static const uint64_t factors[] = {CL_IMAGE_ELEMENT_SIZE, CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT,
                                       CL_IMAGE_DEPTH};
    uint64_t size = 1;
    for (size_t i = 0; i < LENGTH(factors); i++) {
        uint64_t factor = object_fact_number(image, factors[i], 0);
        size *= LARGER(factor, 1);
    }
    return size;
}

/* Properties may name memory from elsewhere. */
static bool is_blank_buffer(const struct call *call)
{
    int properties = api_param_index(call->is, PARAM(properties));
    return call_has(call, PARAM(host_ptr)) && call_has(call, PARAM(size)) &&
           !call_number(call, PARAM(host_ptr)) &&
           (properties < 0 || !call_item(call, properties, 0));
}

/* The memory whose bytes a new object uses, if it is no sub-buffer. A description ends with it. */
static struct model_object *aliased_by(const struct model *model, const struct call *call)
{
    int at = api_param_index(call->is, PARAM(desc));
    size_t words = at < 0 ? 0 : value_size(&call->arg[at]) / model->process->who.word;
    uint64_t buffer = words ? process_word(model->process, &call->arg[at], words - 1) : 0;
    if (buffer)
        return model_find(model, TYPE_MEM, buffer);
    return call_number(call, PARAM(flags)) & CL_MEM_USE_HOST_PTR
               ? model_shared(model, call_number(call, PARAM(host_ptr)))
               : NULL;
}

static void describe_memory(struct model *model, const struct open_call *open,
                            struct model_object *object)
{
    const struct call *call = &open->call;
    const struct model_object *parent = model_first(model, call, TYPE_MEM);
    struct memory_state *memory = &object->memory;
    memory->flags = call_number(call, PARAM(flags));
    memory->pinned = memory->flags & (CL_MEM_ALLOC_HOST_PTR | CL_MEM_USE_HOST_PTR) ||
                     (parent && parent->memory.pinned);
    memory->starts_blank = is_blank_buffer(call);
    const struct model_object *aliased = aliased_by(model, call);
    if (aliased && aliased->memory.root)
        aliased->memory.root->memory.has_alias = true;
    memory->root = parent ? parent->memory.root : object;
    memory->root_generation = memory->root ? memory->root->generation : 0;
    if (open->layout->region >= 0) {
        memory->offset = call_item(call, open->layout->region, 0);
        memory->size = call_item(call, open->layout->region, 1);
    } else if (object->facts.count && call_has(call, PARAM(format))) {
        memory->size = image_size(object);
    } else {
        memory->size = call_number_at(call, open->layout->size);
    }
    memory->own_size = parent || aliased ? 0 : memory->size;
    model->memory_held += memory->own_size;
}

static uint64_t code_hash_of(struct model *model, const struct call *call)
{
    const struct api_name names[] = {PARAM(source), PARAM(lengths), PARAM(kernel_names)};
    int parts = api_param_index(call->is, PARAM(programs));
    uint64_t hash = call_number(call, PARAM(size));
    for (size_t i = 0; i < LENGTH(names); i++) {
        int at = api_param_index(call->is, names[i]);
        if (at >= 0)
            return hash_bytes(0, call->arg[at].data, value_size(&call->arg[at]));
    }
    for (size_t k = 0; parts >= 0 && k < call_length(call, parts); k++) {
        const struct model_object *part =
            model_find(model, TYPE_PROGRAM, call_item(call, parts, k));
        hash = hash_number(hash, part ? program_identity(&part->program) : 0);
    }
    return hash;
}

static void describe_program(struct model *model, const struct call *call,
                             struct model_object *program)
{
    int source = api_param_index(call->is, PARAM(source));
    program->program.code_hash = code_hash_of(model, call);
    program->program.built = call->is->role == ROLE_BUILD;
    if (source >= 0)
        object_store_fact(program,
                          &(struct fact){.key = CL_PROGRAM_SOURCE, .value = call->arg[source]},
                          ++model->facts);
}

/* A driver counts the local arguments that are set into a kernel's local memory, and a clone is
 * born with them. Only the original's answer is the kernel's own need. */
static void inherit_local_memory(struct model *model, struct model_object *clone,
                                 const struct model_object *original)
{
    object_drop_facts(clone, CL_KERNEL_LOCAL_MEM_SIZE);
    FOR_EACH (fact, &original->facts)
        if (fact->key == CL_KERNEL_LOCAL_MEM_SIZE)
            object_store_fact(clone,
                              &(struct fact){.key = fact->key,
                                             .aux = fact->aux,
                                             .value = {fact->size, fact->data}},
                              ++model->facts);
}

static void describe_kernel(struct model *model, const struct call *call,
                            struct model_object *kernel)
{
    const struct model_object *original = model_first(model, call, TYPE_KERNEL);
    if (!original || original == kernel) {
        const struct model_object *program = model_first(model, call, TYPE_PROGRAM);
        if (program)
            kernel->kernel = (struct kernel_state){program, program_identity(&program->program),
                                                   program->id.number};
        return;
    }
    kernel->kernel =
        (struct kernel_state){original->kernel.program, original->kernel.program_identity,
                              original->kernel.program_number};
    arguments_clone(kernel, original);
    inherit_local_memory(model, kernel, original);
}

static void describe(struct model *model, const struct open_call *open, struct model_object *object)
{
    const struct call *call = &open->call;
    switch (object->id.type) {
    case TYPE_CONTEXT:
        object->context = object;
        break;
    case TYPE_QUEUE:
        object->queue.device = model_first(model, call, TYPE_DEVICE);
        object->queue.flags = queue_flags(call);
        break;
    case TYPE_MEM:
        describe_memory(model, open, object);
        break;
    case TYPE_PROGRAM:
        describe_program(model, call, object);
        break;
    case TYPE_KERNEL:
        describe_kernel(model, call, object);
        break;
    case TYPE_EVENT:
        object->event.is_user = call->is->role == ROLE_CREATE && call->is->group == GROUP_EVENT;
        object->event.unset = object->event.is_user;
        if (object->event.is_user)
            order_add_user_event(&model->order);
        break;
    default:
        break;
    }
}

/* Asking for a device's default queue again gives the same one, with one more reference. */
static bool is_default_queue_again(const struct model_object *object, const struct call *call)
{
    return object->id.type == TYPE_QUEUE && object->life.references > 0 &&
           object->queue.flags & queue_flags(call) & CL_QUEUE_ON_DEVICE_DEFAULT;
}

static void take_created(struct model *model, const struct open_call *open,
                         struct model_object *object)
{
    const struct call *call = &open->call;
    if (is_default_queue_again(object, call)) {
        object->life.references++;
        return;
    }
    struct life life = {.creator = call->is, .references = 1, .created_by = call->caller};
    if (object->id.type == TYPE_PROGRAM && call_number_at(call, open->layout->callback)) {
        life.references += object->program.early_references;
        life.borrowed = true;
    }
    object->context = model_context(model, open);
    object_renew(object, model_call(model, open)->facts_before);
    object->life = life;
    describe(model, open, object);
}

static void take_device(struct model *model, const struct call *call, struct model_object *device)
{
    const struct model_object *owner = model_subject(model, call);
    if (owner)
        device->device.platform = model_platform(model, owner);
}

static void take_handle(struct model *model, const struct open_call *open, unsigned type,
                        uint64_t handle)
{
    struct model_object *object = model_get(model, type, handle);
    if (object && type == TYPE_DEVICE)
        take_device(model, &open->call, object);
    else if (object && type != TYPE_PLATFORM)
        take_created(model, open, object);
}

/* A query gives no reference, but what it names lives as long as the object that was asked. Only
 * one such object is followed. */
static void lend(struct model_object *object, const struct model_object *lender)
{
    struct life *life = &object->life;
    if (object_is_given_up(object) || (life->lender && life->lender != lender))
        life->borrowed = true;
    life->lender = lender;
}

static void take_answer(struct model *model, const struct call *call, const struct value *answer)
{
    size_t word = model->process->who.word;
    if (!value_size(answer) || value_size(answer) % word)
        return;
    const struct api_constant *key =
        api_constant(TYPE_NAME, (int64_t)call_number(call, PARAM(param)));
    if (!key || !api_is_handle(key->answer))
        return;
    for (size_t k = 0; k < value_size(answer) / word; k++) {
        struct model_object *object = model_get(model, key->answer, value_at(answer, k, word));
        if (object)
            lend(object, model_subject(model, call));
    }
}

void results_take(struct model *model, const struct open_call *open)
{
    const struct call *call = &open->call;
    if (api_is_handle(call->is->result_type))
        take_handle(model, open, call->is->result_type, call->result);
    FOR_EACH_PARAM (i, open->layout->outputs) {
        unsigned type = call->is->param[i].type;
        if (type == TYPE_ANSWER)
            take_answer(model, call, &call->arg[i]);
        for (size_t k = 0; api_is_handle(type) && k < call_length(call, i); k++)
            take_handle(model, open, type, call_item(call, i, k));
    }
}
