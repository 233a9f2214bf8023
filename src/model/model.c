#include "model/model.h"

struct model *model_new(struct process *process)
{
    struct model *model = must_have(calloc(1, sizeof *model));
    model->process = process;
    process->objects.extra = sizeof(struct model_object) - sizeof(struct object);
    return model;
}

void model_free(struct model *model)
{
    if (!model)
        return;
    FOR_EACH (object, &model->objects)
        object_free(*object);
    VECTOR_FREE(&model->objects);
    VECTOR_FREE(&model->queues);
    VECTOR_FREE(&model->calls);
    allocations_free(&model->allocations);
    mappings_free(&model->mappings);
    spans_free(&model->spans);
    free(model);
}

static struct model_object *add_object(struct model *model, unsigned type, uint64_t handle)
{
    struct model_object *object = must_have(objects_get(&model->process->objects, type, handle));
    object->listed = true;
    *MUST_ADD(&model->objects) = object;
    if (type == TYPE_QUEUE)
        *MUST_ADD(&model->queues) = object;
    return object;
}

struct model_object *model_recall(struct model *model, unsigned type, uint64_t handle)
{
    if (!handle)
        return NULL;
    struct model_object *object = model_find(model, type, handle);
    if (!object || !object->listed)
        object = add_object(model, type, handle);
    struct recent_object *recent = model->recent[type];
    recent[1] = recent[0];
    recent[0] = (struct recent_object){handle, object};
    return object;
}

struct model_object *model_shared(const struct model *model, uint64_t address)
{
    const struct allocation *allocation = allocations_find(&model->allocations, address);
    return allocation && !allocation->frees ? model_find(model, TYPE_POINTER, allocation->start)
                                            : NULL;
}

struct model_object *model_first(struct model *model, const struct call *call, unsigned type)
{
    for (int i = 0; i < call->is->count; i++)
        if (call->is->param[i].type == type && !api_is_output(&call->is->param[i]))
            return model_at(model, call, type, i);
    return NULL;
}

struct model_object *model_subject(struct model *model, const struct call *call)
{
    unsigned type = call->is->param[0].type;
    return api_is_handle(type) ? model_get(model, type, call->arg[0].number) : NULL;
}

const struct model_object *model_context(struct model *model, const struct open_call *open)
{
    FOR_EACH_PARAM (i, open->layout->handles) {
        const struct model_object *object =
            model_at(model, &open->call, open->call.is->param[i].type, i);
        /* A dead one's address may by now be that of an object made out of sight. */
        if (object && object->context && !object_is_dead(object))
            return object->context;
    }
    return NULL;
}

struct model_object *model_device(struct model *model, const struct open_call *open)
{
    const struct model_object *queue = model_first(model, &open->call, TYPE_QUEUE);
    if (queue)
        return queue->queue.device;
    struct model_object *device =
        model_get(model, TYPE_DEVICE, call_number(&open->call, PARAM(device)));
    if (device)
        return device;
    struct value all = object_fact(model_context(model, open), CL_CONTEXT_DEVICES, 0);
    if (value_size(&all) != model->process->who.word)
        return NULL;
    return model_get(model, TYPE_DEVICE, process_word(model->process, &all, 0));
}

uint64_t model_platform(struct model *model, const struct model_object *object)
{
    if (object->id.type == TYPE_PLATFORM)
        return object->id.handle;
    if (object->id.type == TYPE_DEVICE)
        return object->device.platform;
    struct value devices = object_fact(object->context, CL_CONTEXT_DEVICES, 0);
    const struct model_object *device =
        model_get(model, TYPE_DEVICE, process_word(model->process, &devices, 0));
    return device ? device->device.platform : 0;
}
