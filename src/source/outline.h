/* What a program's source says about its kernels.
 *
 * A driver gives an argument's type only by name, and mostly only when asked at build time. A name
 * such as "real" or "struct particle" says nothing about the bytes, so the source is read.
 */
#pragma once

#include "source/element.h"
#include "source/preprocess.h"

/* What a kernel, or a function that it calls, makes use of. */
enum trait {
    TRAIT_FAST_MATH = 1 << 0, /* native_ and half_ functions */
    TRAIT_ATOMICS = 1 << 1,
    TRAIT_GROUPS = 1 << 2, /* the size of its work-groups, or their number */
    TRAIT_SUB_GROUPS = 1 << 3,
    TRAIT_LOCAL_MEMORY = 1 << 4,
    TRAIT_DOUBLE = 1 << 5,
    TRAIT_LINEAR_FILTER = 1 << 6, /* of an image */
};

struct parameter {
    const char *name;
    /* Of a pointer, what it points to. For one to bytes, the type that the kernel casts it to. */
    const struct element *type;
    bool is_const, is_pointer;
};

struct kernel_outline {
    const char *name;
    const struct parameter *parameter;
    size_t parameters;
    unsigned traits; /* enum trait */
};

struct outline {
    VECTOR(struct kernel_outline) kernels;
};

/* Reads the units that are linked into one program. What cannot be understood is left out, or gets
 * the opaque type. All that the kernels point to is kept (keep.h). */
void outline_read(struct outline *outline, const struct source_unit *units, size_t count);
const struct kernel_outline *outline_find(const struct outline *outline, const char *kernel);
void outline_free(struct outline *outline);
