#include "layers/guards/buffer.h"

struct tenure tenure_ended;

struct buffer *buffer_renew(cl_mem handle, struct reach reach)
{
    struct buffer *buffer =
        (struct buffer *)host.attach(guarded_owner, TYPE_MEM, handle, sizeof *buffer);
    if (!buffer)
        return NULL;
    /* One by one, as the destructor of the handle's last buffer may be looking at `tenure`. */
    buffer->tenure = NULL;
    buffer->reach = reach;
    buffer->withheld = 0;
    buffer->is_hosted = false;
    buffer->owner = NULL;
    buffer->counts_parts = false;
    buffer->hides_parts = false;
    return buffer;
}

/* It was registered first, so it comes after the program's own. */
static void on_gone(cl_mem handle UNUSED, void *data)
{
    struct tenure *tenure = data;
    atomic_compare_exchange_strong(&tenure->buffer->tenure, &(struct tenure *){tenure},
                                   &tenure_ended);
    if (tenure->context)
        tenure->context->surplus -= tenure->context->weight_of_part - 1;
    if (tenure->guarded)
        guarded_release(tenure->guarded);
    if (tenure->owner)
        host.driver->clReleaseMemObject(tenure->owner);
    free(tenure);
}

bool buffer_hold(cl_mem handle, struct tenure held)
{
    struct tenure *tenure = malloc(sizeof *tenure);
    if (!tenure)
        return false;
    *tenure = held;
    if (host.driver->clSetMemObjectDestructorCallback(handle, on_gone, tenure) != CL_SUCCESS) {
        free(tenure);
        return false;
    }
    held.buffer->tenure = tenure;
    return true;
}

struct buffer *buffer_adopt(cl_mem handle, struct guarded *guarded)
{
    struct buffer *buffer = buffer_renew(handle, (struct reach){guarded});
    if (buffer && buffer_hold(handle, (struct tenure){buffer, guarded}))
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
