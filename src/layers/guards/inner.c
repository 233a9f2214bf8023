#include "layers/guards/inner.h"

#include "layers/capture/memories.h"

/* It lacks the limits on the host's access, so that its guards can be read. */
static cl_mem create_whole(const struct buffer_request *request, struct guarded *guarded)
{
    uint8_t *copy = request->contents ? buffer_lay_out(request, guarded) : NULL;
    if (request->contents && !copy)
        return NULL;
    cl_mem whole = buffer_create(request, request->flags & ~(cl_mem_flags)HOST_ACCESS,
                                 guarded_whole_size(guarded), copy);
    guarded->is_armed = request->contents;
    free(copy);
    return whole;
}

static cl_uint references_to(cl_context context)
{
    cl_uint count = 0;
    HOST_ASK(count, clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT);
    return count;
}

static cl_mem create_inside(const struct buffer_request *request, cl_mem whole)
{
    struct guarded_context *context = contexts_find(request->context);
    cl_uint before = context->weight_of_part ? 0 : references_to(request->context);
    cl_mem handle = host.driver->clCreateSubBuffer(whole, request->flags & HOST_ACCESS,
                                                   CL_BUFFER_CREATE_TYPE_REGION,
                                                   &(cl_buffer_region){GUARD, request->size}, NULL);
    if (handle && !context->weight_of_part)
        atomic_compare_exchange_strong(&context->weight_of_part, &(unsigned){0},
                                       1 + (references_to(request->context) > before));
    return handle;
}

cl_mem inner_create(const struct buffer_request *request)
{
    struct guarded *guarded = guarded_new(request->context, request->size);
    if (!guarded)
        return NULL;
    guarded->whole = create_whole(request, guarded);
    cl_mem handle = guarded->whole ? create_inside(request, guarded->whole) : NULL;
    struct buffer *buffer = buffer_adopt(handle, guarded);
    if (!buffer)
        return NULL;
    cl_uint references = 0;
    buffer_renew(guarded->whole, (struct reach){0});
    HOST_ASK(references, clGetMemObjectInfo, guarded->whole, CL_MEM_REFERENCE_COUNT);
    buffer->counts_parts = references > 1;
    buffer->withheld = request->flags & HOST_ACCESS;
    struct guarded_context *context = contexts_find(request->context);
    context->surplus += context->weight_of_part - 1;
    atomic_load(&buffer->tenure)->context = context;
    return handle;
}

static void adopt_part(cl_mem handle, cl_mem owner, size_t offset)
{
    KEEP_ERRNO;
    struct buffer *buffer = buffer_find(owner);
    struct buffer *part = buffer_renew(handle, (struct reach){buffer->reach.guarded, offset});
    if (!part)
        return;
    part->owner = owner;
    buffer->hides_parts = !buffer->counts_parts;
    host.driver->clRetainMemObject(owner);
    buffer_hold(handle, (struct tenure){part, .owner = owner});
}

/* What lies beyond the buffer is moved beyond the whole, for the driver to refuse. */
static cl_buffer_region in_whole(cl_buffer_region region, size_t size)
{
    bool fits = region.origin <= size && region.size <= size - region.origin;
    if (region.origin <= SIZE_MAX / 2)
        region.origin += fits ? GUARD : (size_t)SIDES * GUARD;
    return region;
}

cl_mem inner_create_part(cl_mem owner, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *info, cl_int *errcode)
{
    const struct buffer *buffer = buffer_find(owner);
    const struct guarded *guarded = buffer->reach.guarded;
    const cl_buffer_region *region = type == CL_BUFFER_CREATE_TYPE_REGION ? info : NULL;
    const cl_buffer_region moved =
        region ? in_whole(*region, guarded->size) : (cl_buffer_region){0};
    cl_mem_flags asked = flags & HOST_ACCESS;
    if (buffer->withheld && asked & ~(buffer->withheld | CL_MEM_HOST_NO_ACCESS))
        return api_fail(errcode, CL_INVALID_VALUE);
    cl_mem handle =
        host.driver->clCreateSubBuffer(guarded->whole, asked ? flags : flags | buffer->withheld,
                                       type, region ? &moved : info, errcode);
    if (handle && region)
        adopt_part(handle, owner, region->origin);
    return handle;
}

cl_mem inner_stand_in(const struct buffer *buffer, cl_mem handle, cl_mem_info param)
{
    bool is_the_wholes = param == CL_MEM_FLAGS || param == CL_MEM_OFFSET ||
                         param == CL_MEM_ASSOCIATED_MEMOBJECT || param == CL_MEM_HOST_PTR ||
                         param == CL_MEM_PROPERTIES;
    return is_the_wholes && !buffer->owner ? buffer->reach.guarded->whole : handle;
}

void inner_mend_answer(const struct buffer *buffer, cl_mem handle, cl_mem_info param, void *value)
{
    if (param == CL_MEM_OFFSET)
        *(size_t *)value = buffer->reach.offset;
    else if (param == CL_MEM_ASSOCIATED_MEMOBJECT)
        *(cl_mem *)value = buffer->owner;
    else if (param == CL_MEM_FLAGS)
        *(cl_mem_flags *)value |= buffer->withheld;
    else if (param == CL_MEM_REFERENCE_COUNT && buffer->hides_parts)
        *(cl_uint *)value = (cl_uint)memories_references(handle);
}

/* The last of a rectangle's bytes. Wild numbers wrap around, and are the driver's to refuse. */
static size_t last_byte(const size_t *origin, const size_t *region, size_t row, size_t slice)
{
    row = row ? row : region[0];
    slice = slice ? slice : row * region[1];
    return (origin[2] + region[2] - 1) * slice + (origin[1] + region[1] - 1) * row + origin[0] +
           region[0] - 1;
}

bool inner_is_overreached(cl_mem handle, const size_t *origin, const size_t *region,
                          size_t row_pitch, size_t slice_pitch)
{
    const struct buffer *buffer = buffer_find(handle);
    return buffer_is_inner(buffer) && !buffer->owner && origin && region && region[0] &&
           region[1] && region[2] &&
           last_byte(origin, region, row_pitch, slice_pitch) >= buffer->reach.guarded->size;
}
