/* A hash table from non-zero 64-bit keys to indexes, and the vectors that they index. */
#pragma once

#include <string.h>

#include "base/common.h"

#define MAP_NONE UINT32_MAX

struct map_slot {
    uint64_t key;
    uint32_t value;
};

struct map {
    struct map_slot *slot;
    size_t mask, count;
};

static inline size_t map_home(const struct map *map, uint64_t key)
{
    return (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & map->mask;
}

/* The slot of `key`, or the empty one where it would go. The map must have slots. */
static inline struct map_slot *map_slot(const struct map *map, uint64_t key)
{
    size_t at = map_home(map, key);
    while (map->slot[at].key != key && map->slot[at].key)
        at = (at + 1) & map->mask;
    return &map->slot[at];
}

static inline uint32_t map_get(const struct map *map, uint64_t key)
{
    const struct map_slot *slot = map->slot ? map_slot(map, key) : NULL;
    return slot && slot->key ? slot->value : MAP_NONE;
}

bool map_put(struct map *map, uint64_t key, uint32_t value); /* false if memory runs out */
void map_remove(struct map *map, uint64_t key);
void map_free(struct map *map);

/* A non-zero hash that continues from `seed`. */
uint64_t hash_bytes(uint64_t seed, const void *data, size_t size);

static inline uint64_t hash_string(uint64_t seed, const char *string)
{
    return hash_bytes(seed, string, strlen(string) + 1);
}

static inline uint64_t hash_number(uint64_t seed, uint64_t number)
{
    return hash_bytes(seed, &number, sizeof number);
}

#define VECTOR(type) \
    struct { \
        type *item; \
        size_t count, room; \
    }

/* Adds a zeroed element and gives its address, or NULL if memory runs out. */
#define VECTOR_ADD(vector) \
    (vector_grow(&(vector)->item, &(vector)->room, (vector)->count, sizeof *(vector)->item) \
         ? &(vector)->item[(vector)->count++] \
         : NULL)
/* Adds the value, and gives false if memory runs out. */
#define VECTOR_PUSH(vector, ...) \
    (vector_grow(&(vector)->item, &(vector)->room, (vector)->count, sizeof *(vector)->item) && \
     ((vector)->item[(vector)->count++] = (__VA_ARGS__), true))
#define VECTOR_SORT(vector, order) \
    ((vector)->count ? qsort((vector)->item, (vector)->count, sizeof *(vector)->item, order) \
                     : (void)0)
/* Defines an order for VECTOR_SORT, by an expression in `a` and `b`. */
#define ORDER(name, type, ...) \
    static int name(const void *left, const void *right) \
    { \
        const struct type *a = left; \
        const struct type *b = right; \
        return __VA_ARGS__; \
    }
#define VECTOR_FREE(vector) (free((vector)->item), memset(vector, 0, sizeof *(vector)))
#define FOR_EACH(each, vector) \
    for (__typeof__(*(vector)->item) *(each) = (vector)->item; \
         (each) && (each) < (vector)->item + (vector)->count; (each)++)

bool vector_grow(void *address_of_items, size_t *room, size_t count, size_t size);
