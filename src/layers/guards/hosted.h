/* On a CPU, a buffer uses memory of ours, by CL_MEM_USE_HOST_PTR. Sub-buffers would not do: PoCL
 * 3.1 crashes on some copies with them. */
#pragma once

#include "layers/guards/buffer.h"

/* NULL if anything fails. */
cl_mem hosted_create(const struct buffer_request *request);
/* For a new sub-buffer or image, which may use the bytes of such a buffer. */
void hosted_note_child(struct buffer *child, cl_mem handle);
/* Puts right what the driver has answered. */
void hosted_mend_answer(const struct buffer *buffer, cl_mem_info param, void *value);
