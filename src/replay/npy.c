#include "replay/npy.h"

#define MAGIC "\x93NUMPY\x01"
enum { PREFIX_SIZE = sizeof MAGIC + 2, ALIGNMENT = 64, FIELDS_LIMIT = 100 };

static void add_scalar(struct text *out, enum scalar scalar)
{
    const struct scalar_row *row = &scalar_rows[scalar];
    const char *kind = row->class == CLASS_FLOAT ? "f" : row->is_signed ? "i" : "u";
    text_format(out, "'%c%s%u'", row->size == 1 ? '|' : '<', kind, row->size);
}

static void add_padding(struct text *out, size_t from, size_t to)
{
    if (to > from)
        text_format(out, "('', '|V%zu'), ", to - from);
}

/* A field's name is made of identifiers, dots and brackets. */
static void add_struct(struct text *out, const struct element *type)
{
    size_t end = 0;
    text_char(out, '[');
    for (const struct field *field = type->field; field < type->field + type->fields; field++) {
        add_padding(out, end, field->offset);
        TEXT_LITERAL(out, "('");
        for (const char *at = field->name + (*field->name == '.'); *at; at++)
            text_add(out, *at > ' ' && *at <= 'z' && !strchr("'\\", *at) ? at : "_", 1);
        if (!*field->name)
            text_format(out, "at_%zu", field->offset);
        TEXT_LITERAL(out, "', ");
        add_scalar(out, field->scalar);
        text_format(out, field->count > 1 ? ", (%zu,)), " : "), ", field->count);
        end = field->offset + field->count * scalar_rows[field->scalar].size;
    }
    add_padding(out, end, type->size);
    text_char(out, ']');
}

static void add_shape(struct text *out, const struct captured_image *image, size_t elements,
                      size_t lanes)
{
    size_t extent[3] = {elements, 1, 1};
    if (image)
        captured_image_extent(image, extent);
    for (size_t i = extent[2] > 1 ? 3 : extent[1] > 1 ? 2 : 1; i--;)
        text_format(out, "%zu, ", extent[i]);
    if (lanes > 1)
        text_format(out, "%zu, ", lanes);
}

void npy_add_header(struct text *out, const struct element *type,
                    const struct captured_image *image, size_t size)
{
    if (size % type->size || type->fields > FIELDS_LIMIT)
        type = &element_opaque;
    bool is_struct = type->fields > 1 || *type->field->name;
    TEXT(header);
    TEXT_LITERAL(&header, "{'descr': ");
    if (is_struct)
        add_struct(&header, type);
    else
        add_scalar(&header, type->field->scalar);
    TEXT_LITERAL(&header, ", 'fortran_order': False, 'shape': (");
    add_shape(&header, image && image->pixel_size == type->size ? image : NULL, size / type->size,
              is_struct ? 1 : type->size / scalar_rows[type->field->scalar].size);
    TEXT_LITERAL(&header, ")}");
    while ((PREFIX_SIZE + header.size + 1) % ALIGNMENT)
        text_char(&header, ' ');
    text_char(&header, '\n');
    text_add(out, MAGIC, sizeof MAGIC);
    text_add(out, &(uint16_t){(uint16_t)header.size}, sizeof(uint16_t));
    text_add(out, header.data, header.size);
}
