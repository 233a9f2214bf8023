#include "layers/guards/hosted.h"

cl_mem hosted_create(const struct buffer_request *request)
{
    struct guarded *guarded = guarded_new(request->context, request->size);
    if (!guarded)
        return NULL;
    guarded->address = buffer_lay_out(request, guarded);
    guarded->owns_address = true;
    guarded->is_armed = true;
    cl_mem_flags flags = (request->flags & ~(cl_mem_flags)HOST_MEMORY) | CL_MEM_USE_HOST_PTR;
    if (!request->flags) /* as drivers do */
        flags |= CL_MEM_READ_WRITE;
    cl_mem handle = guarded->address
                        ? buffer_create(request, flags, request->size, guarded->address + GUARD)
                        : NULL;
    struct buffer *buffer = buffer_adopt(handle, guarded);
    if (!buffer)
        return NULL;
    buffer->is_hosted = true;
    buffer->withheld = request->flags & HOST_MEMORY;
    return handle;
}

/* The driver keeps a buffer alive for as long as its children. */
void hosted_note_child(struct buffer *child, cl_mem handle)
{
    cl_mem parent_handle = NULL;
    cl_mem_object_type type = 0;
    HOST_ASK(parent_handle, clGetMemObjectInfo, handle, CL_MEM_ASSOCIATED_MEMOBJECT);
    const struct buffer *parent = buffer_find(parent_handle);
    if (!parent || !parent->is_hosted)
        return;
    child->is_hosted = true;
    child->withheld = parent->withheld;
    if (HOST_ASK(type, clGetMemObjectInfo, handle, CL_MEM_TYPE) && type == CL_MEM_OBJECT_BUFFER &&
        HOST_ASK(child->reach.offset, clGetMemObjectInfo, handle, CL_MEM_OFFSET))
        child->reach.guarded = parent->reach.guarded;
}

void hosted_mend_answer(const struct buffer *buffer, cl_mem_info param, void *value)
{
    cl_mem_flags *flags = value;
    if (param == CL_MEM_FLAGS && *flags & CL_MEM_USE_HOST_PTR)
        *flags = (*flags & ~(cl_mem_flags)CL_MEM_USE_HOST_PTR) | buffer->withheld;
    else if (param == CL_MEM_HOST_PTR)
        memset(value, 0, sizeof(void *));
}
