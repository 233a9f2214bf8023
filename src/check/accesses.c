#include "check/accesses.h"

#include <inttypes.h>

#include "base/keep.h"
#include "model/arguments.h"

static struct access all_of(const struct model_object *memory)
{
    const struct memory_state *is = &memory->memory;
    return (struct access){memory, is->offset, is->offset + LARGER(is->size, 1), NOT_AN_ARGUMENT};
}

static void narrow(struct access *access, uint64_t offset, uint64_t size)
{
    access->start += offset;
    access->end = access->start + size;
    access->is_exact = true;
}

static bool is_known(const struct model_object *memory)
{
    return memory && memory->memory.root && !object_is_given_up(memory);
}

static void find_arguments(struct model *model, const struct open_call *open, accesses_t *accesses)
{
    struct model_object *kernel = model_at(model, &open->call, TYPE_KERNEL, open->layout->kernel);
    for (size_t i = 0; kernel && i < kernel->kernel.args.count; i++) {
        const struct kernel_arg *arg = &kernel->kernel.args.item[i];
        if (!is_known(arg->memory) || arg->memory->generation != arg->generation ||
            arguments_need(model, kernel, i) == NEED_VALUE)
            continue;
        cl_mem_flags flags = arg->memory->memory.flags;
        struct access *access = MUST_ADD(accesses);
        *access = all_of(arg->memory);
        access->argument = (int)i;
        access->may_write = !arg->is_input && !(flags & CL_MEM_READ_ONLY);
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
        access->may_write = role == ROLE_MAP ? call_number(call, PARAM(flags)) != CL_MAP_READ
                                             : role != ROLE_READ && !remaining;
        access->must_write = access->may_write;
        if (offset_at >= 0)
            narrow(access, call_number_at(call, offset_at),
                   call_number_at(call, open->layout->size));
        else
            access->is_exact = open->layout->region >= 0 && is_whole_image(memory, open);
    }
}

void accesses_find(struct model *model, const struct open_call *open, accesses_t *accesses)
{
    accesses->count = 0;
    if (open->call.is->role == ROLE_LAUNCH)
        find_arguments(model, open, accesses);
    else if (api_has_role(open->call.is, ROLES_TRANSFER))
        find_transferred(model, open, accesses);
}

struct access access_of_mapping(const struct mapping *mapping)
{
    struct access access = all_of(mapping->memory);
    access.may_write = mapping->writes;
    if (!object_fact_number(mapping->memory, CL_IMAGE_ELEMENT_SIZE, 0))
        narrow(&access, mapping->offset, mapping->size);
    return access;
}

const char *access_bytes_text(const struct model *model, const struct access *access)
{
    const char *name = model_name(model, access->memory);
    uint64_t origin = access->memory->memory.offset;
    if (!access->is_exact)
        return name;
    return keep_format("bytes %" PRIu64 " to %" PRIu64 " of %s", access->start - origin,
                       access->end - origin - 1, name);
}
