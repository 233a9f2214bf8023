/* On any device but a CPU, the program gets a sub-buffer of a larger buffer, the whole. A part is
 * what the program takes for a sub-buffer of that. To the driver the two are siblings, so the part
 * holds a reference to its owner. */
#pragma once

#include "layers/guards/buffer.h"

/* A buffer's first contents are copied once more, to put the guards around them. */
enum { INNER_CONTENTS_LIMIT = 256 << 20 };

/* NULL if anything fails. */
cl_mem inner_create(const struct buffer_request *request);
/* clCreateSubBuffer for such a buffer. */
cl_mem inner_create_part(cl_mem owner, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *info, cl_int *errcode);
/* For such a buffer or a part: which object the driver is to be asked about, and then what is wrong
 * with its answer. */
cl_mem inner_stand_in(const struct buffer *buffer, cl_mem handle, cl_mem_info param);
void inner_mend_answer(const struct buffer *buffer, cl_mem handle, cl_mem_info param, void *value);
/* Whether the handle is such a buffer, and the rectangle reaches past its end. NVIDIA would judge
 * that by the size of the whole. */
bool inner_is_overreached(cl_mem handle, const size_t *origin, const size_t *region,
                          size_t row_pitch, size_t slice_pitch);
