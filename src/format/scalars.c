#include "format/scalars.h"

#include <limits.h>

#include "base/floats.h"

/* Each argument takes the three bytes of its plain_type, each raised so that none is a NUL. */
enum { RAISED = 1 };

void scalars_add(struct text *types, struct source_span declared)
{
    const struct plain_type type = declaration_plain_type(declared);
    const uint8_t bytes[] = {(uint8_t)(type.letter + RAISED), type.width + RAISED,
                             type.lanes + RAISED};
    text_add(types, bytes, sizeof bytes);
}

static void render_lane(struct text *out, struct plain_type type, uint64_t bits)
{
    unsigned unused = (unsigned)(sizeof bits - type.width) * CHAR_BIT;
    float single;
    double wide;
    memcpy(&single, &bits, sizeof single);
    memcpy(&wide, &bits, sizeof wide);
    size_t start = out->size;
    if (type.letter == 'f')
        floats_add(out, type.width == sizeof single ? single : wide, type.width == sizeof single);
    else if (type.letter == 'i')
        text_int(out, (int64_t)(bits << unused) >> unused);
    else
        text_uint(out, bits);
    if (type.letter == 'f' && !out->failed && !strpbrk(text_get(out) + start, ".en"))
        TEXT_LITERAL(out, ".0");
}

bool scalars_render(struct text *out, const char *types, uint64_t index, const struct value *value)
{
    if (index >= strlen(types) / 3)
        return false;
    const uint8_t *bytes = (const uint8_t *)types + 3 * index;
    const struct plain_type type = {(char)(bytes[0] - RAISED), bytes[1] - RAISED,
                                    bytes[2] - RAISED};
    if (!type.letter || type.letter == 'h' || !type.width || type.width > sizeof(uint64_t) ||
        !value->data || plain_type_size(type) != value->number)
        return false;
    for (size_t i = 0; i < type.lanes; i++) {
        text_str(out, i ? ", " : type.lanes > 1 ? "(" : "");
        render_lane(out, type, value_at(value, i, type.width));
    }
    text_str(out, type.lanes > 1 ? ")" : "");
    return true;
}
