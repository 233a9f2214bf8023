/* What memory holds: the layout of one element of a buffer, or of one pixel of an image. */
#pragma once

#include "api/cl.h"
#include "base/map.h"
#include "base/text.h"

enum scalar {
    SCALAR_OPAQUE, /* a byte of a type that is not known */
    SCALAR_CHAR,
    SCALAR_UCHAR,
    SCALAR_SHORT,
    SCALAR_USHORT,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_LONG,
    SCALAR_ULONG,
    SCALAR_HALF,
    SCALAR_FLOAT,
    SCALAR_DOUBLE,
    SCALAR_SNORM8,
    SCALAR_UNORM8,
    SCALAR_SNORM16,
    SCALAR_UNORM16,
    SCALAR_UNORM565,
    SCALAR_UNORM555,
    SCALAR_UNORM101010,
    SCALARS
};

/* A normalized channel is stored as an integer, but the kernel computed it as a float. */
enum scalar_class { CLASS_OPAQUE, CLASS_INTEGER, CLASS_FLOAT, CLASS_NORMALIZED };

struct scalar_row {
    const char *name;
    enum scalar_class class;
    uint8_t size;
    bool is_signed;
    uint8_t packed[3]; /* the widths of the channels that share it, lowest first; or zeros */
};

extern const struct scalar_row scalar_rows[SCALARS];

/* The stored bits; signed integers are extended. */
uint64_t scalar_bits(enum scalar scalar, const uint8_t *data);
/* Exact, but for 64-bit integers. */
double scalar_value(enum scalar scalar, const uint8_t *data);
/* With the fewest digits that tell it from its neighbours. */
void scalar_print(enum scalar scalar, const uint8_t *data, struct text *out);

/* Scalars of one type, side by side. Bytes outside all fields are padding. */
struct field {
    const char *name; /* ".position" in a struct, else "" */
    size_t offset, count;
    enum scalar scalar;
    bool is_vector; /* its scalars are .x, .y and so on, not [0], [1] */
};

enum { ELEMENT_SIZE_LIMIT = 1 << 30, ELEMENT_FIELDS_LIMIT = 4096 };

struct element {
    const char *name;
    size_t size, alignment;
    const struct field *field; /* by offset */
    size_t fields;
};

/* Stands for any type that is not known. */
extern const struct element element_opaque;

/* "uint", "float4", "atomic_int"; NULL for any other name. */
const struct element *element_builtin(const char *name);
/* Of `count` scalars: 1, 2, 3, 4, 8 or 16. With 3, it takes the room of 4. */
const struct element *element_vector(enum scalar scalar, size_t count);
/* The opaque type if the format is not known. */
const struct element *element_of_image(const cl_image_format *format);
/* The way from an element to one of its scalars: "", ".y", ".weights[3]". */
void element_path(const struct field *field, size_t lane, struct text *out);
