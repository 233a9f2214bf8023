/* One copy of each distinct string, so that equal strings are equal pointers. */
#pragma once

#include "base/map.h"

struct intern {
    struct map index;
    VECTOR(char *) strings;
};

/* The number of the string's copy, or MAP_NONE if memory runs out. It ends at any NUL. */
uint32_t intern_number(struct intern *pool, const char *data, size_t size);
/* The copy itself, or "". */
const char *intern(struct intern *pool, const char *data, size_t size);
void intern_free(struct intern *pool);
