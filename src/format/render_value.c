/* The text of values. */
#include "format/render_value.h"
#include "api/constants.h"

enum { TEXT_SHOWN = 4096, ITEMS_SHOWN = 64, BYTES_SHOWN = 128 };

static void render_handle(const struct render *render, unsigned type, uint64_t handle)
{
    struct text *out = render->out;
    struct object *object = objects_get(render->objects, type, handle);
    if (!object) {
        render_number(render, TYPE_POINTER, handle);
        return;
    }
    text_word(out, api_handle_name(type), API_HANDLE_NAME_ROOM);
    text_char(out, '#');
    text_uint(out, objects_number(render->objects, object));
    if (type != TYPE_KERNEL || !object->name)
        return;
    TEXT_LITERAL(out, " \"");
    if (object->plain)
        text_str(out, object->name);
    else
        text_escape(out, object->name, strlen(object->name), ESCAPE_QUOTED);
    text_char(out, '"');
}

static void render_flags(struct text *out, unsigned type, uint64_t flags)
{
    const struct api_constant *whole = api_constant(type, (int64_t)flags);
    if (whole || !flags) {
        text_str(out, whole ? api_constant_name(whole) : "0");
        return;
    }
    uint64_t unknown = 0;
    for (uint64_t left = flags; left; left &= left - 1) {
        const struct api_constant *bit = api_constant(type, (int64_t)(left & (0 - left)));
        unknown |= bit ? 0 : left & (0 - left);
        if (bit) {
            text_str(out, api_constant_name(bit));
            text_char(out, '|');
        }
    }
    if (unknown)
        text_hex(out, unknown);
    else if (out->size)
        out->size--;
}

static void render_constant(struct text *out, unsigned type, uint64_t number)
{
    bool is_signed = type == TYPE_ERROR || type == TYPE_STATUS || type == TYPE_BUILD_STATUS;
    int64_t value = is_signed ? (int32_t)(uint32_t)number : (int64_t)number;
    const struct api_constant *constant =
        api_constant(type == TYPE_STATUS && value < 0 ? TYPE_ERROR : type, value);
    if (constant)
        text_str(out, api_constant_name(constant));
    else if (type == TYPE_NAME && number)
        text_hex(out, number);
    else
        text_int(out, value);
}

void render_error(struct text *out, cl_int status)
{
    if (status == CL_SUCCESS)
        TEXT_LITERAL(out, "CL_SUCCESS");
    else
        render_constant(out, TYPE_ERROR, (uint32_t)status);
}

void render_number(const struct render *render, unsigned type, uint64_t number)
{
    struct text *out = render->out;
    if (type == TYPE_UINT || type == TYPE_SIZE)
        text_uint(out, number);
    else if (api_is_handle(type))
        render_handle(render, type, number);
    else if (type == TYPE_INT)
        text_int(out, (int32_t)(uint32_t)number);
    else if (type == TYPE_POINTER && !number)
        TEXT_LITERAL(out, "NULL");
    else if (type == TYPE_POINTER && render->bare)
        TEXT_LITERAL(out, "ADDRESS");
    else if (API_IN(type, TYPES_FLAGS))
        render_flags(out, type, number);
    else if (API_IN(type, TYPES_CONSTANT))
        render_constant(out, type, number);
    else if (type == TYPE_VERSION)
        text_format(out, "%u.%u.%u", CL_VERSION_MAJOR((cl_uint)number),
                    CL_VERSION_MINOR((cl_uint)number), CL_VERSION_PATCH((cl_uint)number));
    else
        text_hex(out, number);
}

void render_string(const struct render *render, const struct value *value, size_t limit)
{
    size_t size = value_size(value);
    size -= size && !value->data[size - 1];
    size_t shown = render->full ? size : SMALLER(size, limit);
    text_char(render->out, '"');
    text_escape(render->out, (const char *)value->data, shown, ESCAPE_QUOTED);
    text_char(render->out, '"');
    if (shown < size)
        text_format(render->out, "... (%zu bytes)", size);
}

/* A kernel's argument, or a pattern: a handle if it is one, else a number or plain bytes. */
static void render_bytes(const struct render *render, const struct value *value)
{
    static const unsigned passed[] = {TYPE_MEM, TYPE_SAMPLER, TYPE_QUEUE};
    struct text *out = render->out;
    size_t size = value_size(value);
    uint64_t number = value_at(value, 0, size);
    for (size_t i = 0; size == render->objects->word && i < LENGTH(passed); i++)
        if (objects_find(render->objects, passed[i], number)) {
            text_char(out, '&');
            render_handle(render, passed[i], number);
            return;
        }
    if (size && size <= sizeof number) {
        text_char(out, '&');
        render_number(render, number >> 23 ? TYPE_BYTES : TYPE_UINT, number);
        return;
    }
    text_char(out, '{');
    size_t shown = render->full ? size : SMALLER(size, BYTES_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        if (i && i % 4 == 0)
            text_char(out, ' ');
        text_hex_byte(out, value->data[i]);
    }
    text_str(out, shown < size ? " ...}" : "}");
}

static void render_image_desc(const struct render *render, const struct value *value)
{
    static const char names[][12] = {"width",      "height",    "depth",
                                     "array_size", "row_pitch", "slice_pitch"};
    size_t word = render->objects->word;
    size_t after = (1 + LENGTH(names)) * word / sizeof(cl_uint);
    text_char(render->out, '{');
    render_number(render, TYPE_NAME, value_at(value, 0, sizeof(cl_uint)));
    for (size_t i = 0; i < LENGTH(names); i++) {
        text_format(render->out, ", %s=", names[i]);
        text_uint(render->out, value_at(value, 1 + i, word));
    }
    text_format(render->out, ", mip_levels=%u, samples=%u, ",
                (unsigned)value_at(value, after, sizeof(cl_uint)),
                (unsigned)value_at(value, after + 1, sizeof(cl_uint)));
    render_number(render, TYPE_MEM, value_at(value, (after + 2) * sizeof(cl_uint) / word, word));
    text_char(render->out, '}');
}

static void render_item(const struct render *render, unsigned type, size_t width,
                        const struct value *all, size_t index)
{
    const struct value item = {width, all->data + index * width};
    uint64_t number = value_at(&item, 0, width);
    if (type == TYPE_IMAGE_DESC) {
        render_image_desc(render, &item);
    } else if (type == TYPE_IMAGE_FORMAT) {
        text_char(render->out, '{');
        render_number(render, TYPE_NAME, (uint32_t)number);
        TEXT_LITERAL(render->out, ", ");
        render_number(render, TYPE_NAME, number >> 32);
        text_char(render->out, '}');
    } else if (type == TYPE_NAME_VERSION && width > sizeof(cl_version)) {
        const char *name = (const char *)item.data + sizeof(cl_version);
        text_escape(render->out, name, strnlen(name, width - sizeof(cl_version)), ESCAPE_LINE);
        text_char(render->out, ' ');
        render_number(render, TYPE_VERSION, (uint32_t)number);
    } else if (type == TYPE_PROPERTIES && index % 2) {
        const struct api_constant *key =
            api_constant(TYPE_NAME, (int64_t)value_at(all, index - 1, width));
        render_number(render, key ? key->answer : TYPE_BYTES, number);
    } else if (type == TYPE_PROPERTIES || type == TYPE_PARTITION) {
        render_number(render, type == TYPE_PARTITION && index ? TYPE_UINT : TYPE_NAME, number);
    } else {
        render_number(render, type, number);
    }
}

void render_data(const struct render *render, unsigned type, size_t width,
                 const struct value *value, bool list)
{
    struct text *out = render->out;
    if (!value->data) {
        render_number(render, TYPE_POINTER, value->number);
        return;
    }
    if (type == TYPE_TEXT) {
        render_string(render, value, TEXT_SHOWN);
        return;
    }
    size_t size = value_size(value);
    size_t count = size == width ? 1 : size / width;
    if (type == TYPE_BYTES || count * width != size) {
        render_bytes(render, value);
        return;
    }
    size_t shown = render->full ? count : SMALLER(count, ITEMS_SHOWN);
    list |= count != 1;
    if (list)
        text_char(out, '[');
    for (size_t i = 0; i < shown; i++) {
        if (i)
            text_str(out, type == TYPE_PROPERTIES && i % 2 ? "=" : ", ");
        render_item(render, type, width, value, i);
    }
    if (shown < count)
        text_format(out, ", ... %zu more", count - shown);
    if (list)
        text_char(out, ']');
}

void render_answer(const struct render *render, uint64_t key, const struct value *value)
{
    const struct api_constant *constant = api_constant(TYPE_NAME, (int64_t)key);
    unsigned type = constant ? constant->answer : TYPE_BYTES;
    if (render->bare && key >= CL_PROFILING_COMMAND_QUEUED &&
        key <= CL_PROFILING_COMMAND_COMPLETE) {
        TEXT_LITERAL(render->out, "TIME");
        return;
    }
    size_t width = constant && constant->width ? constant->width : render->objects->word;
    render_data(render, type, width, value, type == TYPE_PROPERTIES);
}
