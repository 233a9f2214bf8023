/* Short, stable names for one process's handles. An address that is reused gets a new number. */
#pragma once

#include "base/intern.h"
#include "record/call.h"

struct object {
    uint32_t number; /* 0 until it is created or first printed */
    uint32_t type;
    const char *name; /* of a kernel or a device, or NULL; interned */
    bool plain;       /* the name needs no escapes */
};

struct objects {
    struct map index;
    VECTOR(struct object) all; /* one for each distinct type and address */
    uint32_t numbered[BASES];
    struct intern *names;
    unsigned word; /* bytes in the process's pointers */
};

static inline uint64_t objects_key(unsigned type, uint64_t handle)
{
    return handle << 4 | type;
}

/* NULL if the handle has not been seen. */
static inline struct object *objects_find(const struct objects *objects, unsigned type,
                                          uint64_t handle)
{
    uint32_t at = map_get(&objects->index, objects_key(type, handle));
    return at == MAP_NONE ? NULL : &objects->all.item[at];
}

struct object *objects_add(struct objects *objects, unsigned type, uint64_t handle);

/* NULL only for a NULL handle, or if memory runs out. Valid until the next is added. */
static inline struct object *objects_get(struct objects *objects, unsigned type, uint64_t handle)
{
    struct object *object = objects_find(objects, type, handle);
    return object || !handle ? object : objects_add(objects, type, handle);
}

static inline uint32_t objects_number(struct objects *objects, struct object *object)
{
    if (!object->number)
        object->number = ++objects->numbered[object->type];
    return object->number;
}

/* Both come before the call's result is printed. */
void objects_learn_fact(struct objects *objects, const struct fact *fact);
void objects_learn_results(struct objects *objects, const struct call *call);
void objects_free(struct objects *objects);
