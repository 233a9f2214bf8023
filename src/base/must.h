/* For the command, which may end when memory runs out. The library never uses this. */
#pragma once

#include <stdio.h>

#include "base/map.h"

static inline void must(bool allocated)
{
    if (allocated)
        return;
    fputs("oclmux: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

static inline void *must_have(void *memory)
{
    must(memory);
    return memory;
}

#define MUST_ADD(vector) ((__typeof__((vector)->item))must_have(VECTOR_ADD(vector)))

/* The element at `index`, after adding zeroed ones up to it. */
#define MUST_AT(vector, index) \
    (LIKELY((index) < (vector)->count) \
         ? &(vector)->item[index] \
         : (must(vector_reach(&(vector)->item, &(vector)->room, &(vector)->count, index, \
                              sizeof *(vector)->item)), \
            &(vector)->item[index]))

static inline bool vector_reach(void *address_of_items, size_t *room, size_t *count, size_t index,
                                size_t size)
{
    for (; *count <= index; ++*count)
        if (!vector_grow(address_of_items, room, *count, size))
            return false;
    return true;
}

/* The index that `map` has for `key`. A new key gets `count`, the next one. */
static inline uint32_t must_index(struct map *map, uint64_t key, size_t count)
{
    uint32_t index = map_get(map, key);
    if (index == MAP_NONE)
        must(map_put(map, key, index = (uint32_t)count));
    return index;
}
