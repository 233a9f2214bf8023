#include "layers/guards/buffers.h"

#include "layers/guards/hosted.h"
#include "layers/guards/inner.h"
#include "layers/guards/shared.h"
#include "layers/module/command.h"

static const union layer_table *next;

struct reach buffers_reach(cl_mem handle)
{
    const struct buffer *buffer = buffer_find(handle);
    return buffer ? buffer->reach : (struct reach){0};
}

static bool is_at_most_one(cl_mem_flags flags)
{
    return !(flags & (flags - 1));
}

/* Whatever the driver might refuse goes to it as it is. */
static bool is_plain(const struct buffer_request *request)
{
    cl_mem_flags flags = request->flags;
    return request->size && !(request->properties && *request->properties) &&
           !(flags & ~(cl_mem_flags)(KERNEL_ACCESS | HOST_ACCESS | HOST_MEMORY)) &&
           is_at_most_one(flags & KERNEL_ACCESS) && is_at_most_one(flags & HOST_ACCESS) &&
           !request->contents == !(flags & CL_MEM_COPY_HOST_PTR);
}

static const char *refusal_of(enum api_id id, const struct buffer_request *request)
{
    const struct guarded_context *context = contexts_find(request->context);
    if (api_param_index(&api_calls[id], PARAM(format)) >= 0)
        return "images";
    if (request->flags & CL_MEM_USE_HOST_PTR)
        return "CL_MEM_USE_HOST_PTR buffers";
    if ((id != API_clCreateBuffer && !request->takes_properties) || !is_plain(request))
        return "pipes, and the memory of extensions";
    if (context && !context->is_host && request->contents && request->size > INNER_CONTENTS_LIMIT)
        return "CL_MEM_COPY_HOST_PTR buffers of more than 256 MiB";
    return contexts_refusal(context, request->size);
}

static cl_mem create_guarded(const struct buffer_request *request)
{
    KEEP_ERRNO;
    return contexts_find(request->context)->is_host ? hosted_create(request)
                                                    : inner_create(request);
}

static void note_other(cl_mem handle, const char *refusal)
{
    KEEP_ERRNO;
    struct buffer *buffer = buffer_renew(handle, (struct reach){.refusal = refusal});
    if (buffer)
        hosted_note_child(buffer, handle);
}

static uint64_t create(enum api_id id, const uint64_t *word)
{
    const struct buffer_request request = {
        generic_pointer(word[0]),
        id == API_clCreateBufferWithProperties,
        generic_pointer(command_word(id, word, PARAM(properties))),
        command_word(id, word, PARAM(flags)),
        (size_t)command_word(id, word, PARAM(size)),
        generic_pointer(command_word(id, word, PARAM(host_ptr))),
    };
    const char *refusal = refusal_of(id, &request);
    cl_mem guarded = refusal ? NULL : create_guarded(&request);
    cl_int *errcode = generic_errcode(&api_calls[id], word);
    if (guarded && errcode)
        *errcode = CL_SUCCESS;
    if (guarded)
        return (uintptr_t)guarded;
    uint64_t result = generic_call(next, id, word);
    note_other(generic_pointer(result), refusal ? refusal : "memory too large to guard");
    return result;
}

static bool overreaches(enum api_id id, const uint64_t *word, struct api_name buffer,
                        struct api_name origin, struct api_name row_pitch,
                        struct api_name slice_pitch)
{
    return inner_is_overreached(generic_pointer(command_word(id, word, buffer)),
                                generic_pointer(command_word(id, word, origin)),
                                generic_pointer(command_word(id, word, PARAM(region))),
                                (size_t)command_word(id, word, row_pitch),
                                (size_t)command_word(id, word, slice_pitch));
}

static uint64_t move_rectangle(enum api_id id, const uint64_t *word)
{
    if (overreaches(id, word, PARAM(buffer), PARAM(buffer_origin), PARAM(buffer_row_pitch),
                    PARAM(buffer_slice_pitch)) ||
        overreaches(id, word, PARAM(src), PARAM(src_origin), PARAM(src_row_pitch),
                    PARAM(src_slice_pitch)) ||
        overreaches(id, word, PARAM(dst), PARAM(dst_origin), PARAM(dst_row_pitch),
                    PARAM(dst_slice_pitch)))
        return (uint32_t)CL_INVALID_VALUE;
    return generic_call(next, id, word);
}

#define WRAPPED_ROLES (API_FLAG(ROLE_CREATE) | ROLES_TRANSFER)
#define WRAPPED(id, word, from) \
    (api_calls[id].role == ROLE_CREATE ? create : move_rectangle)(id, word)
#include "layers/wrappers.def"

static cl_mem create_part(cl_mem owner, cl_mem_flags flags, cl_buffer_create_type type,
                          const void *info, cl_int *errcode)
{
    const struct buffer *buffer = buffer_find(owner);
    if (buffer_is_inner(buffer) && !buffer->owner)
        return inner_create_part(owner, flags, type, info, errcode);
    cl_mem handle = next->clCreateSubBuffer(owner, flags, type, info, errcode);
    note_other(handle, buffer ? buffer->reach.refusal : NULL);
    return handle;
}

/* PoCL knows an SVM pointer only by the start of its allocation. */
static bool lies_over_guarded_svm(cl_mem handle)
{
    void *pointer = NULL;
    return HOST_ASK(pointer, clGetMemObjectInfo, handle, CL_MEM_HOST_PTR) &&
           shared_reach(pointer).guarded;
}

static cl_int get_info(cl_mem handle, cl_mem_info param, size_t size, void *value, size_t *size_ret)
{
    const struct buffer *buffer = buffer_find(handle);
    cl_int status = next->clGetMemObjectInfo(
        buffer_is_inner(buffer) ? inner_stand_in(buffer, handle, param) : handle, param, size,
        value, size_ret);
    if (status != CL_SUCCESS || !value || !buffer)
        return status;
    if (buffer_is_inner(buffer))
        inner_mend_answer(buffer, handle, param, value);
    else if (buffer->is_hosted)
        hosted_mend_answer(buffer, param, value);
    else if (param == CL_MEM_USES_SVM_POINTER && lies_over_guarded_svm(handle))
        *(cl_bool *)value = CL_TRUE;
    return status;
}

void buffers_start(union layer_table *table, const union layer_table *below)
{
    /* The module's other layers are to see buffers as the program does. */
    static union layer_table as_program_sees;
    next = below;
    as_program_sees = *host.driver;
    as_program_sees.clGetMemObjectInfo = get_info;
    host.driver = &as_program_sees;
    for (enum api_id id = 0; id < API_CALLS; id++)
        if ((api_calls[id].role == ROLE_CREATE && api_calls[id].result_type == TYPE_MEM) ||
            id == API_clEnqueueReadBufferRect || id == API_clEnqueueWriteBufferRect ||
            id == API_clEnqueueCopyBufferRect)
            table->slot[id] = wrapper_for(id);
    table->clCreateSubBuffer = create_part;
    table->clGetMemObjectInfo = get_info;
}
