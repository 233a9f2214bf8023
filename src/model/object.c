#include "model/object.h"

#include "base/must.h"

static struct stored_fact *find_fact(const struct model_object *object, uint64_t key, uint64_t aux)
{
    if (object)
        FOR_EACH (fact, &object->facts)
            if (fact->key == key && (aux == ANY_AUX || fact->aux == aux))
                return fact;
    return NULL;
}

struct value object_fact(const struct model_object *object, uint64_t key, uint64_t aux)
{
    const struct stored_fact *fact = find_fact(object, key, aux);
    return fact ? (struct value){fact->size, fact->data} : (struct value){0};
}

const char *object_fact_text(const struct model_object *object, uint64_t key, uint64_t aux)
{
    return (const char *)object_fact(object, key, aux).data;
}

uint64_t object_fact_number(const struct model_object *object, uint64_t key, uint64_t aux)
{
    struct value value = object_fact(object, key, aux);
    return value_at(&value, 0, value_size(&value));
}

void object_store_fact(struct model_object *object, const struct fact *fact, uint64_t serial)
{
    if (!fact->value.data)
        return;
    size_t size = value_size(&fact->value);
    uint8_t *copy = must_have(calloc(1, size + 1));
    memcpy(copy, fact->value.data, size);
    struct stored_fact *stored = find_fact(object, fact->key, fact->aux);
    if (!stored)
        stored = MUST_ADD(&object->facts);
    free(stored->data);
    *stored = (struct stored_fact){fact->key, fact->aux, serial, size, copy};
}

/* No fact has the key 0 or the serial 0. */
static void drop_facts(struct model_object *object, uint64_t key, uint64_t up_to_serial)
{
    size_t kept = 0;
    FOR_EACH (fact, &object->facts) {
        if (fact->key == key || fact->serial <= up_to_serial)
            free(fact->data);
        else
            object->facts.item[kept++] = *fact;
    }
    object->facts.count = kept;
}

void object_drop_facts(struct model_object *object, uint64_t key)
{
    drop_facts(object, key, 0);
}

static void clear_state(struct model_object *object)
{
    switch (object->id.type) {
    case TYPE_QUEUE:
        VECTOR_FREE(&object->queue.backlog.ring);
        object->queue = (struct queue_state){0};
        break;
    case TYPE_MEM:
    case TYPE_POINTER:
        object->memory = (struct memory_state){0};
        break;
    case TYPE_PROGRAM:
        object->program = (struct program_state){0};
        break;
    case TYPE_KERNEL:
        VECTOR_FREE(&object->kernel.args);
        object->kernel = (struct kernel_state){0};
        break;
    case TYPE_EVENT:
        object->event = (struct event_state){0};
        break;
    default:
        break;
    }
}

void object_renew(struct model_object *object, uint64_t serial)
{
    if (object->facts.count)
        drop_facts(object, 0, serial);
    clear_state(object);
    object->generation++;
}

void object_free(struct model_object *object)
{
    drop_facts(object, 0, UINT64_MAX);
    VECTOR_FREE(&object->facts);
    clear_state(object);
}
