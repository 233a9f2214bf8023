/* NumPy's .npy files, version 1. */
#pragma once

#include "format/captured.h"
#include "source/element.h"

/* What comes before `size` bytes of such elements. `image` gives them a shape, and may be NULL. If
 * they are no whole number of elements, they are bytes. */
void npy_add_header(struct text *out, const struct element *type,
                    const struct captured_image *image, size_t size);
