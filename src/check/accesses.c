#include "check/accesses.h"

#include <inttypes.h>

#include "base/keep.h"
#include "model/arguments.h"

static struct access all_of(const struct model_object *memory)
{
    const struct memory_state *is = &memory->memory;
    return (struct access){memory, {is->offset, is->offset + LARGER(is->size, 1)}, NOT_AN_ARGUMENT};
}

static void narrow(struct access *access, uint64_t offset, uint64_t size)
{
    access->bytes.start += offset;
    access->bytes.end = access->bytes.start + size;
    access->is_exact = true;
}

static bool is_known(const struct model_object *memory)
{
    return memory && memory->memory.root && !object_is_given_up(memory);
}

static const struct model_object *memory_of(struct model *model, struct model_object *kernel,
                                            size_t index)
{
    const struct kernel_arg *arg = &kernel->kernel.args.item[index];
    const struct model_object *memory =
        arg->pointer ? model_shared(model, arg->pointer) : arg->memory;
    if (!is_known(memory) || (!arg->pointer && memory->generation != arg->generation))
        return NULL;
    return arguments_need(model, kernel, index) == NEED_VALUE ? NULL : memory;
}

static void find_arguments(struct model *model, const struct open_call *open, accesses_t *accesses)
{
    struct model_object *kernel = model_at(model, &open->call, TYPE_KERNEL, open->layout->kernel);
    for (size_t i = 0; kernel && i < kernel->kernel.args.count; i++) {
        const struct model_object *memory = memory_of(model, kernel, i);
        if (!memory)
            continue;
        cl_mem_flags flags = memory->memory.flags;
        struct access *access = MUST_ADD(accesses);
        *access = all_of(memory);
        access->argument = (int)i;
        access->may_write = !kernel->kernel.args.item[i].is_input && !(flags & CL_MEM_READ_ONLY);
        access->must_write = access->may_write && flags & CL_MEM_WRITE_ONLY;
    }
}

static bool is_whole_image(const struct model_object *image, const struct open_call *open)
{
    uint64_t size = object_fact_number(image, CL_IMAGE_ELEMENT_SIZE, 0);
    for (size_t i = 0; size && i < MAX_DIMS; i++)
        size *= call_item(&open->call, open->layout->region, i);
    return size && size == image->memory.size;
}

static bool maps_for_writing(const struct call *call)
{
    return call_number(call, PARAM(flags)) != CL_MAP_READ;
}

/* A copy names its source first. In every transfer, the offsets come in the order of the buffers,
 * right before the size. */
static void find_transferred(struct model *model, const struct open_call *open,
                             accesses_t *accesses)
{
    const struct call *call = &open->call;
    unsigned role = call->is->role;
    int remaining = role == ROLE_COPY ? 2 : 1;
    FOR_EACH_PARAM (i, open->layout->handles) {
        if (call->is->param[i].type != TYPE_MEM || !remaining)
            continue;
        const struct model_object *memory = model_at(model, call, TYPE_MEM, i);
        int offset_at = open->layout->size - remaining--;
        if (!is_known(memory))
            continue;
        struct access *access = MUST_ADD(accesses);
        *access = all_of(memory);
        access->may_write =
            role == ROLE_MAP ? maps_for_writing(call) : role != ROLE_READ && !remaining;
        access->must_write = access->may_write;
        if (offset_at >= 0)
            narrow(access, call_number_at(call, offset_at),
                   call_number_at(call, open->layout->size));
        else
            access->is_exact = open->layout->region >= 0 && is_whole_image(memory, open);
    }
}

static void add_pointed_at(struct model *model, const struct open_call *open, struct api_name name,
                           bool writes, accesses_t *accesses)
{
    uint64_t address = call_number(&open->call, name);
    const struct model_object *memory = model_shared(model, address);
    if (!memory)
        return;
    struct access *access = MUST_ADD(accesses);
    *access = all_of(memory);
    access->may_write = writes;
    access->must_write = writes;
    if (open->layout->size >= 0)
        narrow(access, address - memory->id.handle,
               call_number_at(&open->call, open->layout->size));
}

/* The host's side of any transfer may be shared memory too. */
static void find_pointed_at(struct model *model, const struct open_call *open, accesses_t *accesses)
{
    unsigned role = open->call.is->role;
    add_pointed_at(model, open, PARAM(src_ptr), false, accesses);
    add_pointed_at(model, open, PARAM(dst_ptr), true, accesses);
    add_pointed_at(model, open, PARAM(ptr),
                   role == ROLE_MAP ? maps_for_writing(&open->call) : role != ROLE_WRITE, accesses);
}

void accesses_find(struct model *model, const struct open_call *open, accesses_t *accesses)
{
    accesses->count = 0;
    if (open->call.is->role == ROLE_LAUNCH) {
        find_arguments(model, open, accesses);
    } else if (api_has_role(open->call.is, ROLES_TRANSFER)) {
        find_transferred(model, open, accesses);
        if (UNLIKELY(model->allocations.tree))
            find_pointed_at(model, open, accesses);
    }
}

struct access access_of_mapping(const struct model *model, const struct mapping *mapping)
{
    const struct model_object *memory =
        mapping->memory ? mapping->memory : model_shared(model, mapping->pointer);
    if (!memory || (mapping->memory && memory->generation != mapping->generation))
        return (struct access){0};
    struct access access = all_of(memory);
    access.may_write = mapping->writes;
    if (!mapping->memory)
        narrow(&access, mapping->pointer - memory->id.handle, mapping->size);
    else if (!object_fact_number(memory, CL_IMAGE_ELEMENT_SIZE, 0))
        narrow(&access, mapping->offset, mapping->size);
    return access;
}

const char *access_bytes_text(const struct model *model, const struct access *access)
{
    const struct model_object *memory = access->memory;
    const char *name = access_is_shared(access)
                           ? keep_format("the shared memory at 0x%" PRIx64, memory->id.handle)
                           : model_name(model, memory);
    if (!access->is_exact)
        return name;
    return keep_format("bytes %" PRIu64 " to %" PRIu64 " of %s",
                       access->bytes.start - memory->memory.offset,
                       access->bytes.end - memory->memory.offset - 1, name);
}
