#include "replay/memory.h"

size_t memory_offset(const struct captured_launch *launch, size_t region)
{
    size_t offset = 0;
    for (size_t i = 0; i < region; i++)
        if (__builtin_add_overflow(offset, launch->regions.item[i].size, &offset))
            return SIZE_MAX;
    return offset;
}

size_t memory_size(const struct captured_launch *launch)
{
    return memory_offset(launch, launch->regions.count);
}

bool memory_read(struct captures *captures, const struct captured_launch *launch,
                 enum moment moment, uint8_t *block)
{
    FOR_EACH (region, &launch->regions) {
        struct content content = moment == MOMENT_BEFORE ? region->before : region->after;
        if (!captures_read(captures, content, 0, block, (size_t)region->size))
            return false;
        block += region->size;
    }
    return true;
}

cl_mem_flags memory_access(const struct captured_launch *launch, size_t region)
{
    cl_mem_flags shared = CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
    FOR_EACH (argument, &launch->arguments)
        if (argument_uses(argument, region))
            shared &= argument->flags;
    return shared == CL_MEM_READ_ONLY || shared == CL_MEM_WRITE_ONLY ? shared : CL_MEM_READ_WRITE;
}
