#include "source/element.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

#include "base/floats.h"

enum { LANES_LIMIT = 16, HALF_DIGITS = 5 };

const struct scalar_row scalar_rows[SCALARS] = {
    [SCALAR_OPAQUE] = {"byte", CLASS_OPAQUE, 1, false},
    [SCALAR_CHAR] = {"char", CLASS_INTEGER, 1, true},
    [SCALAR_UCHAR] = {"uchar", CLASS_INTEGER, 1, false},
    [SCALAR_SHORT] = {"short", CLASS_INTEGER, 2, true},
    [SCALAR_USHORT] = {"ushort", CLASS_INTEGER, 2, false},
    [SCALAR_INT] = {"int", CLASS_INTEGER, 4, true},
    [SCALAR_UINT] = {"uint", CLASS_INTEGER, 4, false},
    [SCALAR_LONG] = {"long", CLASS_INTEGER, 8, true},
    [SCALAR_ULONG] = {"ulong", CLASS_INTEGER, 8, false},
    [SCALAR_HALF] = {"half", CLASS_FLOAT, 2, false},
    [SCALAR_FLOAT] = {"float", CLASS_FLOAT, 4, false},
    [SCALAR_DOUBLE] = {"double", CLASS_FLOAT, 8, false},
    [SCALAR_SNORM8] = {"snorm8", CLASS_NORMALIZED, 1, true},
    [SCALAR_UNORM8] = {"unorm8", CLASS_NORMALIZED, 1, false},
    [SCALAR_SNORM16] = {"snorm16", CLASS_NORMALIZED, 2, true},
    [SCALAR_UNORM16] = {"unorm16", CLASS_NORMALIZED, 2, false},
    [SCALAR_UNORM565] = {"unorm565", CLASS_NORMALIZED, 2, false, {5, 6, 5}},
    [SCALAR_UNORM555] = {"unorm555", CLASS_NORMALIZED, 2, false, {5, 5, 5}},
    [SCALAR_UNORM101010] = {"unorm101010", CLASS_NORMALIZED, 4, false, {10, 10, 10}},
};

const struct element element_opaque = {"unknown type", 1, 1,
                                       &(const struct field){"", 0, 1, SCALAR_OPAQUE, false}, 1};

uint64_t scalar_bits(enum scalar scalar, const uint8_t *data)
{
    const struct scalar_row *row = &scalar_rows[scalar];
    uint64_t bits = 0;
    memcpy(&bits, data, row->size);
    uint64_t sign = row->is_signed ? UINT64_C(1) << (row->size * CHAR_BIT - 1) : 0;
    return (bits ^ sign) - sign;
}

static double half_value(uint64_t bits)
{
    enum { FRACTIONS = 1 << 10, EXPONENTS = 1 << 5, BIAS = 15 + 10 };
    double fraction = (double)(bits % FRACTIONS);
    int exponent = (int)(bits / FRACTIONS % EXPONENTS);
    double size = ldexp(exponent ? FRACTIONS + fraction : 2 * fraction, exponent - BIAS);
    if (exponent == EXPONENTS - 1)
        size = bits % FRACTIONS ? (double)NAN : (double)INFINITY;
    return bits / FRACTIONS / EXPONENTS ? -size : size;
}

double scalar_value(enum scalar scalar, const uint8_t *data)
{
    if (scalar == SCALAR_FLOAT) {
        float value;
        memcpy(&value, data, sizeof value);
        return (double)value;
    }
    if (scalar == SCALAR_DOUBLE) {
        double value;
        memcpy(&value, data, sizeof value);
        return value;
    }
    uint64_t bits = scalar_bits(scalar, data);
    if (scalar == SCALAR_HALF)
        return half_value(bits);
    return scalar_rows[scalar].is_signed ? (double)(int64_t)bits : (double)bits;
}

static void print_float(enum scalar scalar, double value, struct text *out)
{
    if (isnan(value))
        TEXT_LITERAL(out, "nan");
    else if (scalar == SCALAR_HALF)
        text_format(out, "%.*g", HALF_DIGITS, value);
    else
        floats_add(out, value, scalar == SCALAR_FLOAT);
}

void scalar_print(enum scalar scalar, const uint8_t *data, struct text *out)
{
    const struct scalar_row *row = &scalar_rows[scalar];
    if (row->class == CLASS_FLOAT)
        print_float(scalar, scalar_value(scalar, data), out);
    else if (row->class == CLASS_OPAQUE || row->packed[0])
        text_hex(out, scalar_bits(scalar, data));
    else if (row->is_signed)
        text_int(out, (int64_t)scalar_bits(scalar, data));
    else
        text_uint(out, scalar_bits(scalar, data));
}

const struct element *element_vector(enum scalar scalar, size_t count)
{
    static struct {
        struct element element;
        struct field field;
        char name[32];
    } made[SCALARS][LANES_LIMIT + 1];
    const struct scalar_row *row = &scalar_rows[scalar];
    __typeof__(**made) *one = &made[scalar][count];
    if (!one->element.name) {
        size_t size = row->size * (count == 3 ? 4 : count);
        const char *joint = row->class == CLASS_NORMALIZED ? "x" : "";
        if (count == 1)
            snprintf(one->name, sizeof one->name, "%s", row->name);
        else
            snprintf(one->name, sizeof one->name, "%s%s%u", row->name, joint, (unsigned)count);
        one->field = (struct field){"", 0, count, scalar, count > 1};
        one->element = (struct element){one->name, size, size, &one->field, 1};
    }
    return &one->element;
}

const struct element *element_builtin(const char *name)
{
    static const size_t counts[] = {1, 2, 3, 4, 8, 16};
    static const char atomic[] = "atomic_";
    if (strncmp(name, atomic, strlen(atomic)) == 0)
        name += strlen(atomic);
    for (enum scalar scalar = 0; scalar < SCALARS; scalar++) {
        const struct scalar_row *row = &scalar_rows[scalar];
        if ((row->class != CLASS_INTEGER && row->class != CLASS_FLOAT) ||
            strncmp(name, row->name, strlen(row->name)) != 0)
            continue;
        for (size_t i = 0; i < LENGTH(counts); i++)
            if (strcmp(name, element_vector(scalar, counts[i])->name) == 0)
                return element_vector(scalar, counts[i]);
    }
    return NULL;
}

/* 0 for an order that is not known, or whose three channels lie without padding. */
static size_t channels_in(cl_channel_order order)
{
    static const cl_channel_order orders[][2] = {
        {CL_R, 1},    {CL_A, 1},     {CL_INTENSITY, 1}, {CL_LUMINANCE, 1}, {CL_DEPTH, 1},
        {CL_RG, 2},   {CL_RA, 2},    {CL_RGBA, 4},      {CL_BGRA, 4},      {CL_ARGB, 4},
        {CL_ABGR, 4}, {CL_sRGBA, 4}, {CL_sBGRA, 4},
    };
    for (size_t i = 0; i < LENGTH(orders); i++)
        if (orders[i][0] == order)
            return orders[i][1];
    return 0;
}

const struct element *element_of_image(const cl_image_format *format)
{
    static const struct {
        cl_channel_type type;
        enum scalar scalar;
    } types[] = {
        {CL_SNORM_INT8, SCALAR_SNORM8},
        {CL_UNORM_INT8, SCALAR_UNORM8},
        {CL_SNORM_INT16, SCALAR_SNORM16},
        {CL_UNORM_INT16, SCALAR_UNORM16},
        {CL_UNORM_SHORT_565, SCALAR_UNORM565},
        {CL_UNORM_SHORT_555, SCALAR_UNORM555},
        {CL_UNORM_INT_101010, SCALAR_UNORM101010},
        {CL_SIGNED_INT8, SCALAR_CHAR},
        {CL_UNSIGNED_INT8, SCALAR_UCHAR},
        {CL_SIGNED_INT16, SCALAR_SHORT},
        {CL_UNSIGNED_INT16, SCALAR_USHORT},
        {CL_SIGNED_INT32, SCALAR_INT},
        {CL_UNSIGNED_INT32, SCALAR_UINT},
        {CL_HALF_FLOAT, SCALAR_HALF},
        {CL_FLOAT, SCALAR_FLOAT},
    };
    for (size_t i = 0; i < LENGTH(types); i++) {
        enum scalar scalar = types[i].scalar;
        size_t count = scalar_rows[scalar].packed[0] ? 1 : channels_in(format->image_channel_order);
        if (types[i].type == format->image_channel_data_type && count)
            return element_vector(scalar, count);
    }
    return &element_opaque;
}

void element_path(const struct field *field, size_t lane, struct text *out)
{
    text_str(out, field->name);
    if (field->is_vector && field->count <= 4)
        text_format(out, ".%c", "xyzw"[lane]);
    else if (field->is_vector)
        text_format(out, ".s%zx", lane);
    else if (field->count > 1)
        text_format(out, "[%zu]", lane);
}
