/* From an object to the cleaned table of its driver, without locks. */
#pragma once

#include <stdatomic.h>

#include "api/calls.h"
#include "base/common.h"

enum { ROUTE_CACHE = 256 };

/* A key is the table pointer that starts a driver's objects. An entry is written once. */
struct route_entry {
    const union api_table *_Atomic key;
    const union api_table *_Atomic table;
};

struct route_cache {
    struct route_entry entry[ROUTE_CACHE];
};

/* What the exported functions consult. It stays empty while any layer is active. */
struct route_shortcuts {
    const union api_table *_Atomic key; /* of the default platform */
    union api_table table;
    struct route_cache others;
};

extern __attribute__((visibility("hidden"))) struct route_shortcuts route_shortcuts;
/* What route_find has found so far. */
extern __attribute__((visibility("hidden"))) struct route_cache route_known;

static inline size_t route_index(const union api_table *key)
{
    return (uint32_t)((uint32_t)(uintptr_t)key * 0x9e3779b1U) >> 24;
}

ALWAYS_INLINE const struct route_entry *route_cached(const struct route_cache *cache,
                                                     const union api_table *key)
{
    const struct route_entry *entry = &cache->entry[route_index(key)];
    return atomic_load_explicit(&entry->key, memory_order_acquire) == key ? entry : NULL;
}

/* False if memory runs out. */
bool route_add(const union api_table *key, const union api_table *table);
/* The slow half of route_find. */
const union api_table *route_search(const struct api_object *object);
/* Lets calls bypass the routers from now on. `first` may be NULL. */
void route_open_shortcuts(cl_platform_id first);

/* The table for an object, or NULL if it is NULL or has none. */
ALWAYS_INLINE const union api_table *route_find(const void *object)
{
    const union api_table *key = object ? api_table_of(object) : NULL;
    if (!key)
        return NULL;
    const struct route_entry *entry = route_cached(&route_known, key);
    return LIKELY(entry) ? atomic_load_explicit(&entry->table, memory_order_relaxed)
                         : route_search(object);
}
