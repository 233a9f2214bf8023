/* The memory of a launch as one block of bytes: its regions, one after another. */
#pragma once

#include "reader/captures.h"

enum moment { MOMENT_BEFORE, MOMENT_AFTER };

/* Where a region begins in the block; for the count of regions, the block's size. SIZE_MAX if the
 * block is too large to address. */
size_t memory_offset(const struct captured_launch *launch, size_t region);
size_t memory_size(const struct captured_launch *launch);
/* Where in the block `size` bytes lie, from `offset` of an argument's buffer or allocation. False
 * if it has no such bytes. */
bool memory_locate(const struct captured_launch *launch, size_t argument, uint64_t offset,
                   uint64_t size, size_t *start);
/* Fills a block from the capture. False, with a note there, if that is damaged. */
bool memory_read(struct captures *captures, const struct captured_launch *launch,
                 enum moment moment, uint8_t *block);
/* How a kernel may use a region: CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY or CL_MEM_READ_WRITE. */
cl_mem_flags memory_access(const struct captured_launch *launch, size_t region);

static inline bool argument_uses(const struct captured_argument *argument, size_t region)
{
    return argument->kind == ARGUMENT_MEMORY && argument->region == region;
}

static inline bool region_is_pointed_at(const struct captured_region *region)
{
    return region->kind == REGION_SVM || region->kind == REGION_USM;
}
