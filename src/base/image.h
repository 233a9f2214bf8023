/* The executable and the libraries that are loaded in this process. */
#pragma once

#include <limits.h>

#include "base/common.h"

struct image {
    const char *path;     /* empty for the executable */
    uintptr_t bias;       /* added to the file's addresses */
    size_t index;         /* in the order of loading */
    uintptr_t start, end; /* of the segment that was asked about */
    bool code;
    uintptr_t last_function; /* by its unwind table; UINTPTR_MAX without one */
};

/* The image and segment that hold `address`. Unlike dladdr, it searches no symbol table. */
bool image_at(uintptr_t address, struct image *image);
/* Puts the real path of its file in `path`, and returns when that was modified, or 0. */
uint64_t image_file(const struct image *image, char path[PATH_MAX]);
bool image_named(const char *path, struct image *image);
size_t image_count(void);

static inline bool image_holds(const struct image *image, uintptr_t address)
{
    return address - image->start < image->end - image->start;
}
