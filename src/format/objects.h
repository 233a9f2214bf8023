/* One process's handles, with short, stable names. An address that is reused gets a new number.
 *
 * Objects never move, and finding or adding one takes no lock, so any thread or signal handler may
 * do it. */
#pragma once

#include "base/intern.h"
#include "format/call.h"

enum { OBJECTS_ROOT_BITS = 5, OBJECTS_BRANCH_BITS = 2 };

/* One for each distinct type and address. */
struct object {
    uint64_t handle;
    uint8_t type;
    atomic_bool plain;           /* the name needs no escapes */
    _Atomic uint32_t number;     /* 0 until it is created or first printed */
    uint32_t index;              /* from 0, for arrays that are kept beside the objects */
    const char *_Atomic name;    /* of a kernel or a device, or NULL; interned */
    const char *_Atomic scalars; /* of a kernel (scalars.h), or NULL; interned */
    struct object *_Atomic branch[1 << OBJECTS_BRANCH_BITS];
};

struct objects {
    /* Set these, and leave the rest zero. */
    struct intern *names;
    unsigned word; /* bytes in the process's pointers */
    size_t extra;  /* zeroed bytes after each object, if it begins a larger structure */

    _Atomic uint32_t count;
    _Atomic uint32_t numbered[BASES];
    struct object *_Atomic root[1 << OBJECTS_ROOT_BITS];
};

/* The link that leads to the object, or the empty one where it would go. They form a hash trie. */
static inline struct object *_Atomic *objects_link(struct objects *objects, unsigned type,
                                                   uint64_t handle, struct object **found)
{
    uint64_t hash = (handle << 4 | type) * UINT64_C(0x9e3779b97f4a7c15);
    struct object *_Atomic *link = &objects->root[hash >> (64 - OBJECTS_ROOT_BITS)];
    for (hash <<= OBJECTS_ROOT_BITS;; hash <<= OBJECTS_BRANCH_BITS) {
        *found = atomic_load_explicit(link, memory_order_acquire);
        if (!*found || ((*found)->handle == handle && (*found)->type == type))
            return link;
        link = &(*found)->branch[hash >> (64 - OBJECTS_BRANCH_BITS)];
    }
}

/* NULL if the handle has not been seen. */
static inline struct object *objects_find(struct objects *objects, unsigned type, uint64_t handle)
{
    struct object *object;
    objects_link(objects, type, handle, &object);
    return object;
}

struct object *objects_add(struct objects *objects, unsigned type, uint64_t handle);

/* NULL only for a NULL handle, or if memory runs out. */
static inline struct object *objects_get(struct objects *objects, unsigned type, uint64_t handle)
{
    struct object *object = objects_find(objects, type, handle);
    return object || !handle ? object : objects_add(objects, type, handle);
}

static inline uint32_t objects_number(struct objects *objects, struct object *object)
{
    uint32_t number = object->number;
    if (number)
        return number;
    uint32_t next = ++objects->numbered[object->type];
    return atomic_compare_exchange_strong(&object->number, &number, next) ? next : number;
}

static inline bool objects_is_name(const struct fact *fact)
{
    return fact->key == CL_KERNEL_FUNCTION_NAME || fact->key == CL_DEVICE_NAME ||
           fact->key == FACT_SCALARS;
}

/* Both come before the call's result is printed. The first uses `names`, so it is for one thread at
 * a time. */
void objects_learn_fact(struct objects *objects, const struct fact *fact);
void objects_learn_results(struct objects *objects, const struct call *call);
void objects_free(struct objects *objects);
