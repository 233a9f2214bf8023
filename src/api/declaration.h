/* Kernels' parameters, as far as plain source or a driver's name for a type gives them. Nothing
 * here allocates. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct source_span {
    const char *start; /* NULL for none */
    size_t size;
};

/* A built-in scalar or vector. */
struct plain_type {
    char letter;   /* f, h, i or u: a float, a half, or a signed or unsigned integer; 0 for none */
    uint8_t width; /* of a lane */
    uint8_t lanes;
};

/* The declaration of one of the `count` parameters of the one "void NAME(" in the source. */
struct source_span declaration_in_source(const char *source, const char *kernel, size_t count,
                                         size_t index);
/* From a type's name, or from a parameter's whole declaration. */
struct plain_type declaration_plain_type(struct source_span text);

/* As clSetKernelArg wants it; 0 for none. */
static inline size_t plain_type_size(struct plain_type type)
{
    return (size_t)type.width * (type.lanes == 3 ? 4 : type.lanes);
}
