#include "api/constants.h"

#include <stdlib.h>
#include <strings.h>

enum { WORD = 0 };

const struct api_constant api_constants[] = {
#define CONSTANT(type, name) {#name, TYPE_##type, TYPE_BYTES, 1, name},
#define KEY(name, answer, width) {#name, TYPE_NAME, TYPE_##answer, width, name},
#define NEWER(type, name, value, answer, width) {#name, TYPE_##type, TYPE_##answer, width, value},
#include "api/constants.def"
};
const size_t api_constant_count = sizeof api_constants / sizeof *api_constants;

static int compare(const void *left, const void *right)
{
    const struct api_constant *a = left;
    const struct api_constant *b = right;
    if (a->type != b->type)
        return a->type - b->type;
    return (a->value > b->value) - (a->value < b->value);
}

const struct api_constant *api_constant(enum api_type type, int64_t value)
{
    struct api_constant key;
    key.type = (uint8_t)type;
    key.value = value;
    return bsearch(&key, api_constants, api_constant_count, sizeof key, compare);
}

const struct api_constant *api_constant_named(enum api_type type, const char *name)
{
    for (size_t i = 0; i < api_constant_count; i++)
        if (api_constants[i].type == type && strcasecmp(api_constants[i].name, name) == 0)
            return &api_constants[i];
    return NULL;
}
