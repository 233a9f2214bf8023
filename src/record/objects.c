#include "record/objects.h"

struct object *objects_add(struct objects *objects, unsigned type, uint64_t handle)
{
    struct object *object = VECTOR_ADD(&objects->all);
    if (!object ||
        !map_put(&objects->index, objects_key(type, handle), (uint32_t)(objects->all.count - 1)))
        return NULL;
    object->type = type;
    return object;
}

void objects_learn_fact(struct objects *objects, const struct fact *fact)
{
    if (fact->key != CL_KERNEL_FUNCTION_NAME && fact->key != CL_DEVICE_NAME)
        return;
    struct object *object = objects_get(
        objects, fact->key == CL_DEVICE_NAME ? TYPE_DEVICE : TYPE_KERNEL, fact->subject);
    if (!object)
        return;
    object->name = intern(objects->names, (const char *)fact->value.data, value_size(&fact->value));
    object->plain = true;
    for (const char *at = object->name; *at; at++)
        object->plain &= *at >= ' ' && *at <= '~' && *at != '"' && *at != '\\';
}

static void learn(struct objects *objects, unsigned type, uint64_t handle, bool created)
{
    struct object *object = objects_get(objects, type, handle);
    if (object && created)
        object->number = 0;
    if (object)
        objects_number(objects, object);
}

void objects_learn_results(struct objects *objects, const struct call *call)
{
    const struct api_call *is = call->is;
    if (api_is_handle(is->result_type))
        learn(objects, is->result_type, call->result, true);
    for (int i = is->count - 1; i >= 0 && is->param[i].shape >= SHAPE_ERRCODE; i--)
        for (size_t k = 0; api_is_handle(is->param[i].type) && k < call_length(call, i); k++)
            learn(objects, is->param[i].type, call_item(call, i, k), api_creates(is));
}

void objects_free(struct objects *objects)
{
    map_free(&objects->index);
    VECTOR_FREE(&objects->all);
}
