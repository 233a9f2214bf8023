/* A set of small numbers. */
#pragma once

#include <limits.h>

#include "base/must.h"

struct bitmap {
    uint8_t *bits; /* NULL in a zeroed one, which is empty */
    size_t size;
};

static inline struct bitmap bitmap_make(size_t size)
{
    return (struct bitmap){must_have(calloc(size / CHAR_BIT + 1, 1)), size};
}

static inline void bitmap_add(struct bitmap *set, size_t number)
{
    set->bits[number / CHAR_BIT] |= (uint8_t)(1U << number % CHAR_BIT);
}

static inline bool bitmap_has(const struct bitmap *set, size_t number)
{
    return number < set->size && set->bits[number / CHAR_BIT] >> number % CHAR_BIT & 1;
}

static inline void bitmap_free(struct bitmap *set)
{
    free(set->bits);
    *set = (struct bitmap){0};
}
