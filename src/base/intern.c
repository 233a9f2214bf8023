#include "base/intern.h"

uint32_t intern_number(struct intern *pool, const char *data, size_t size)
{
    size = size ? strnlen(data, size) : 0;
    data = size ? data : "";
    uint64_t key = hash_bytes(0, data, size);
    for (uint32_t at; (at = map_get(&pool->index, key)) != MAP_NONE; key = hash_number(key, 1)) {
        const char *old = pool->strings.item[at];
        if (strncmp(old, data, size) == 0 && !old[size])
            return at;
    }
    uint32_t number = (uint32_t)pool->strings.count;
    char **copy = VECTOR_ADD(&pool->strings);
    return copy && (*copy = strndup(data, size)) && map_put(&pool->index, key, number) ? number
                                                                                       : MAP_NONE;
}

const char *intern(struct intern *pool, const char *data, size_t size)
{
    uint32_t number = intern_number(pool, data, size);
    return number == MAP_NONE ? "" : pool->strings.item[number];
}

void intern_free(struct intern *pool)
{
    FOR_EACH (each, &pool->strings)
        free(*each);
    VECTOR_FREE(&pool->strings);
    map_free(&pool->index);
}
