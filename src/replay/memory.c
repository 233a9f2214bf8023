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

bool memory_locate(const struct captured_launch *launch, size_t argument, uint64_t offset,
                   uint64_t size, size_t *start)
{
    if (argument >= launch->arguments.count ||
        launch->arguments.item[argument].kind != ARGUMENT_MEMORY)
        return false;
    const struct captured_argument *is = &launch->arguments.item[argument];
    const struct captured_region *region = &launch->regions.item[is->region];
    bool is_whole = region_is_pointed_at(region);
    uint64_t room = is_whole ? region->size : is->size;
    *start =
        memory_offset(launch, (size_t)is->region) + (size_t)((is_whole ? 0 : is->offset) + offset);
    return region->kind != REGION_IMAGE && offset <= room && size <= room - offset;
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
