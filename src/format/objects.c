#include "format/objects.h"

struct object *objects_add(struct objects *objects, unsigned type, uint64_t handle)
{
    struct object *fresh = calloc(1, sizeof *fresh + objects->extra);
    if (!fresh)
        return NULL;
    fresh->handle = handle;
    fresh->type = (uint8_t)type;
    fresh->index = objects->count++;
    for (;;) {
        struct object *found;
        struct object *_Atomic *link = objects_link(objects, type, handle, &found);
        if (found) { /* Another thread was faster. */
            free(fresh);
            return found;
        }
        if (atomic_compare_exchange_strong(link, &found, fresh))
            return fresh;
    }
}

void objects_learn_fact(struct objects *objects, const struct fact *fact)
{
    if (!objects_is_name(fact))
        return;
    struct object *object = objects_get(
        objects, fact->key == CL_DEVICE_NAME ? TYPE_DEVICE : TYPE_KERNEL, fact->subject);
    if (!object)
        return;
    const char *name =
        intern(objects->names, (const char *)fact->value.data, value_size(&fact->value));
    object->scalars = fact->key == FACT_SCALARS ? name : NULL;
    if (fact->key == FACT_SCALARS)
        return;
    bool plain = true;
    for (const char *at = name; *at; at++)
        plain &= *at >= ' ' && *at <= '~' && *at != '"' && *at != '\\';
    object->plain = plain;
    object->name = name;
}

static void learn(struct objects *objects, unsigned type, uint64_t handle, bool created)
{
    struct object *object = objects_get(objects, type, handle);
    if (object && created)
        atomic_store_explicit(&object->number, ++objects->numbered[type], memory_order_relaxed);
    else if (object)
        objects_number(objects, object);
}

void objects_learn_results(struct objects *objects, const struct call *call)
{
    const struct api_call *is = call->is;
    if (api_is_handle(is->result_type))
        learn(objects, is->result_type, call->result, true);
    for (int i = is->count - 1; i >= 0 && API_IN(is->param[i].shape, SHAPES_PLACE); i--)
        for (size_t k = 0; api_is_handle(is->param[i].type) && k < call_length(call, i); k++)
            learn(objects, is->param[i].type, call_item(call, i, k),
                  !api_has_role(is, ROLES_ASKING));
}

static void free_branches(struct object *_Atomic *links, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct object *object = atomic_exchange(&links[i], NULL);
        if (object)
            free_branches(object->branch, LENGTH(object->branch));
        free(object);
    }
}

void objects_free(struct objects *objects)
{
    free_branches(objects->root, LENGTH(objects->root));
}
