/* What the guards know of a memory object. */
#pragma once

#include "layers/guards/contexts.h"

#define KERNEL_ACCESS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)
#define HOST_ACCESS (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)
#define HOST_MEMORY (CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)

/* The program's call, which the driver would accept. */
struct buffer_request {
    cl_context context;
    bool takes_properties;
    const cl_mem_properties *properties; /* an empty list, or NULL */
    cl_mem_flags flags;
    size_t size;
    const uint8_t *contents; /* or NULL */
};

struct buffer {
    struct attachment attachment;
    struct reach reach;
    cl_mem_flags withheld; /* of the program's flags, those that the driver was not given */
    bool is_hosted;        /* it, or the buffer whose bytes it uses */
    /* For inner.h: */
    cl_mem owner; /* of a part; otherwise NULL */
    struct guarded_context *context;
    bool counts_parts;       /* the driver would show them among its references */
    atomic_bool hides_parts; /* it would not, and there have been some */
};

static inline struct buffer *buffer_find(cl_mem handle)
{
    return (struct buffer *)host.find(guarded_owner, TYPE_MEM, handle);
}

static inline bool buffer_is_inner(const struct buffer *buffer)
{
    return buffer && buffer->reach.guarded && !buffer->is_hosted;
}

/* For each new object. NULL if there is none, or memory runs out. */
struct buffer *buffer_renew(cl_mem handle, struct reach reach);
/* Hands the caller's reference to `guarded` to a new buffer, for its life. If that fails, it
 * releases both and gives NULL. `handle` may be NULL. */
struct buffer *buffer_adopt(cl_mem handle, struct guarded *guarded);
/* Creates one by the call that the program used. */
cl_mem buffer_create(const struct buffer_request *request, cl_mem_flags flags, size_t size,
                     uint8_t *host_pointer);
/* A copy of the request's contents, if it has any, with both guards; aligned to a page. */
uint8_t *buffer_lay_out(const struct buffer_request *request, const struct guarded *guarded);
