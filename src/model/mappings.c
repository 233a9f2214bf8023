#include "model/mappings.h"

#include "base/must.h"

static uint64_t key_of(const struct mapping *mapping)
{
    const uint64_t parts[] = {mapping->pointer, (uintptr_t)mapping->memory, mapping->generation,
                              mapping->allocation};
    return hash_bytes(0, parts, sizeof parts);
}

void mappings_add(struct mappings *mappings, const struct mapping *mapping)
{
    uint32_t at = must_index(&mappings->index, key_of(mapping), mappings->list.count);
    struct mapping *known = MUST_AT(&mappings->list, at);
    if (!known->count)
        *known = *mapping;
    known->writes |= mapping->writes;
    known->count++;
}

bool mappings_take_back(struct mappings *mappings, const struct mapping *mapping)
{
    uint64_t key = key_of(mapping);
    uint32_t at = map_get(&mappings->index, key);
    if (at == MAP_NONE || --mappings->list.item[at].count)
        return at != MAP_NONE;
    const struct mapping *last = &mappings->list.item[--mappings->list.count];
    must(map_put(&mappings->index, key_of(last), at));
    mappings->list.item[at] = *last;
    map_remove(&mappings->index, key);
    return true;
}

void mappings_free(struct mappings *mappings)
{
    map_free(&mappings->index);
    VECTOR_FREE(&mappings->list);
}
