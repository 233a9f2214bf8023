#include "api/constants.h"

#include <stddef.h>
#include <stdlib.h>
#include <strings.h>

enum { WORD = 0 };

/* The names end to end: pointers would need relocating, and arrays of one size are half padding. */
static const struct names {
#define CONSTANT(type, name) char of_##name[sizeof #name];
#define KEY(name, ...) char of_##name[sizeof #name];
#define NEWER(type, name, ...) char of_##name[sizeof #name];
#include "api/constants.def"
#undef CONSTANT
#undef KEY
#undef NEWER
} names = {
#define CONSTANT(type, name) #name,
#define KEY(name, ...) #name,
#define NEWER(type, name, ...) #name,
#include "api/constants.def"
#undef CONSTANT
#undef KEY
#undef NEWER
};
_Static_assert(sizeof names <= UINT16_MAX, "name_at reaches all names");

const struct api_constant api_constants[] = {
#define CONSTANT(type, name) {offsetof(struct names, of_##name), TYPE_##type, TYPE_BYTES, 1, name},
#define KEY(name, answer, width) \
    {offsetof(struct names, of_##name), TYPE_NAME, TYPE_##answer, width, name},
#define NEWER(type, name, value, answer, width) \
    {offsetof(struct names, of_##name), TYPE_##type, TYPE_##answer, width, value},
#include "api/constants.def"
};
const size_t api_constant_count = sizeof api_constants / sizeof *api_constants;

const char *api_constant_name(const struct api_constant *constant)
{
    return (const char *)&names + constant->name_at;
}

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
        if (api_constants[i].type == type &&
            strcasecmp(api_constant_name(&api_constants[i]), name) == 0)
            return &api_constants[i];
    return NULL;
}
