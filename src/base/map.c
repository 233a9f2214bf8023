#include "base/map.h"

static bool grow(struct map *map)
{
    size_t slots = map->slot ? 2 * (map->mask + 1) : 16;
    struct map larger = {calloc(slots, sizeof *larger.slot), slots - 1, map->count};
    if (!larger.slot)
        return false;
    for (size_t i = 0; map->slot && i <= map->mask; i++)
        if (map->slot[i].key)
            *map_slot(&larger, map->slot[i].key) = map->slot[i];
    free(map->slot);
    *map = larger;
    return true;
}

bool map_put(struct map *map, uint64_t key, uint32_t value)
{
    if ((!map->slot || map->count > map->mask / 2) && !grow(map))
        return false;
    struct map_slot *slot = map_slot(map, key);
    map->count += key && !slot->key;
    *slot = (struct map_slot){key, value};
    return true;
}

void map_remove(struct map *map, uint64_t key)
{
    if (map_get(map, key) == MAP_NONE)
        return;
    /* Move later entries back into the hole, so that no search stops early at it. */
    size_t hole = (size_t)(map_slot(map, key) - map->slot);
    for (size_t at = (hole + 1) & map->mask; map->slot[at].key; at = (at + 1) & map->mask)
        if (((at - map_home(map, map->slot[at].key)) & map->mask) >= ((at - hole) & map->mask)) {
            map->slot[hole] = map->slot[at];
            hole = at;
        }
    map->slot[hole].key = 0;
    map->count--;
}

void map_free(struct map *map)
{
    free(map->slot);
    *map = (struct map){0};
}

static inline uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash << 29 | hash >> 35;
}

/* Recordings store this hash as their checksum: it is part of their format. */
uint64_t hash_bytes(uint64_t seed, const void *data, size_t size)
{
    const unsigned char *at = data;
    uint64_t lane[4] = {1, 2, mix(3, size), mix(mix(4, seed), 5)};
    uint64_t word[4];
    for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(word, at, sizeof word);
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            lane[i] = mix(lane[i], word[i]);
    }
    memset(word, 0, sizeof word);
    if (size)
        memcpy(word, at, size);
    uint64_t hash = 0;
    for (size_t i = 0; i < 4; i++)
        hash = mix(hash, mix(lane[i], word[i]));
    return hash ? hash : 1;
}

bool vector_grow(void *address_of_items, size_t *room, size_t count, size_t size)
{
    char *items;
    memcpy(&items, address_of_items, sizeof items);
    if (count == *room) {
        size_t more = count ? 2 * count : 4;
        if (!(items = reallocarray(items, more, size)))
            return false;
        memcpy(address_of_items, &items, sizeof items);
        *room = more;
    }
    memset(items + count * size, 0, size);
    return true;
}
