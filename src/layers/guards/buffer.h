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

/* What a buffer holds until the driver has destroyed it. NVIDIA says so from another thread, when
 * the handle may be a new buffer's. */
struct tenure {
    struct buffer *buffer;
    struct guarded *guarded;         /* a reference, or NULL */
    struct guarded_context *context; /* whose surplus it adds to, or NULL */
    cl_mem owner;                    /* a reference, or NULL */
};

extern struct tenure tenure_ended;

struct buffer {
    struct attachment attachment;
    struct tenure *_Atomic tenure; /* NULL if it holds nothing */
    struct reach reach;
    cl_mem_flags withheld; /* of the program's flags, those that the driver was not given */
    bool is_hosted;        /* it, or the buffer whose bytes it uses */
    /* For inner.h: */
    cl_mem owner;            /* of a part; otherwise NULL */
    bool counts_parts;       /* the driver would show them among its references */
    atomic_bool hides_parts; /* it would not, and there have been some */
};

static inline struct buffer *buffer_find(cl_mem handle)
{
    struct buffer *buffer = (struct buffer *)host.find(guarded_owner, TYPE_MEM, handle);
    return buffer && buffer->tenure != &tenure_ended ? buffer : NULL;
}

static inline bool buffer_is_inner(const struct buffer *buffer)
{
    return buffer && buffer->reach.guarded && !buffer->is_hosted;
}

/* For each new object. NULL if there is none, or memory runs out. */
struct buffer *buffer_renew(cl_mem handle, struct reach reach);
/* Gives up what `held` names when the buffer is destroyed. False if that cannot be arranged. */
bool buffer_hold(cl_mem handle, struct tenure held);
/* Hands the caller's reference to `guarded` to a new buffer, for its life. If that fails, it
 * releases both and gives NULL. `handle` may be NULL. */
struct buffer *buffer_adopt(cl_mem handle, struct guarded *guarded);
/* Creates one by the call that the program used. */
cl_mem buffer_create(const struct buffer_request *request, cl_mem_flags flags, size_t size,
                     uint8_t *host_pointer);
/* A copy of the request's contents, if it has any, with both guards; aligned to a page. */
uint8_t *buffer_lay_out(const struct buffer_request *request, const struct guarded *guarded);
