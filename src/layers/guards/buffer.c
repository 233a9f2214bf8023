#include "layers/guards/buffer.h"

struct buffer *buffer_renew(cl_mem handle, struct reach reach)
{
    struct buffer *buffer =
        (struct buffer *)host.attach(guarded_owner, TYPE_MEM, handle, sizeof *buffer);
    if (buffer)
        *buffer = (struct buffer){buffer->attachment, reach};
    return buffer;
}

/* It was registered first, so it comes after the program's own. */
static void on_gone(cl_mem handle UNUSED, void *data)
{
    struct buffer *buffer = data;
    struct guarded *guarded = buffer->reach.guarded;
    if (buffer->context)
        buffer->context->surplus -= buffer->context->weight_of_part - 1;
    buffer->reach.guarded = NULL;
    guarded_release(guarded);
}

struct buffer *buffer_adopt(cl_mem handle, struct guarded *guarded)
{
    struct buffer *buffer = buffer_renew(handle, (struct reach){guarded});
    if (buffer &&
        host.driver->clSetMemObjectDestructorCallback(handle, on_gone, buffer) == CL_SUCCESS)
        return buffer;
    if (handle)
        host.driver->clReleaseMemObject(handle);
    guarded_release(guarded);
    return NULL;
}

cl_mem buffer_create(const struct buffer_request *request, cl_mem_flags flags, size_t size,
                     uint8_t *host_pointer)
{
    if (request->takes_properties)
        return host.driver->clCreateBufferWithProperties(request->context, request->properties,
                                                         flags, size, host_pointer, NULL);
    return host.driver->clCreateBuffer(request->context, flags, size, host_pointer, NULL);
}

uint8_t *buffer_lay_out(const struct buffer_request *request, const struct guarded *guarded)
{
    size_t pages = (guarded_whole_size(guarded) + GUARD - 1) / GUARD;
    uint8_t *whole = aligned_alloc(GUARD, pages * GUARD);
    if (!whole)
        return NULL;
    guarded_write_patterns(guarded, whole);
    if (request->contents)
        memcpy(whole + GUARD, request->contents, request->size);
    return whole;
}
