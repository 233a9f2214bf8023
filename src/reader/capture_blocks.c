#include "reader/capture_blocks.h"

#include <unistd.h>

#include "base/file.h"
#include "format/digest.h"

void blocks_switch(struct capture_blocks *blocks, int fd)
{
    file_close(&blocks->fd);
    blocks->fd = fd;
    for (size_t level = 0; level < BLOCK_LEVELS; level++)
        blocks->last[level].offset = 0;
}

static bool read_at(int fd, uint64_t offset, void *to, size_t size)
{
    return offset <= INT64_MAX && pread(fd, to, size, (off_t)offset) == (ssize_t)size;
}

bool blocks_read_header(const struct capture_blocks *blocks, uint64_t offset,
                        struct record_header *header)
{
    return offset >= CAPTURE_FIRST_RECORD && read_at(blocks->fd, offset, header, sizeof *header) &&
           (header->kind == RECORD_BLOCK || header->kind == RECORD_LAUNCH ||
            header->kind == RECORD_OUTCOME) &&
           header->size <= CAPTURE_BLOCK && header->stored <= header->size;
}

bool blocks_load(struct capture_blocks *blocks, uint64_t offset, struct loaded_record *record)
{
    const struct record_header *header = &record->header;
    record->offset = 0;
    if (!blocks_read_header(blocks, offset, &record->header))
        return false;
    bool is_packed = header->stored < header->size;
    if (!read_at(blocks->fd, offset + sizeof *header, is_packed ? blocks->packed : record->data,
                 header->stored))
        return false;
    if (is_packed && ZSTD_decompressDCtx(blocks->decompressor, record->data, header->size,
                                         blocks->packed, header->stored) != header->size)
        return false;
    if (!blocks->unchecked && digest_of(record->data, header->size).low != header->checksum)
        return false;
    record->offset = offset;
    return true;
}

/* `level` counts the lists between this content and the data. */
static bool read_level(struct capture_blocks *blocks, size_t level, struct content content,
                       uint64_t offset, uint8_t *to, size_t size)
{
    struct loaded_record *block = &blocks->last[level];
    uint64_t count = capture_block_count(content.size);
    const struct content list = {content.root, count * sizeof(uint64_t)};
    while (size) {
        uint64_t index = offset / CAPTURE_BLOCK;
        uint64_t place = content.root;
        if (count > 1 && !read_level(blocks, level + 1, list, index * sizeof place,
                                     (uint8_t *)&place, sizeof place))
            return false;
        if ((!place || block->offset != place) && !blocks_load(blocks, place, block))
            return false;
        if (block->header.kind != RECORD_BLOCK ||
            block->header.size != capture_block_size(content.size, index))
            return false;
        size_t start = (size_t)(offset % CAPTURE_BLOCK);
        size_t part = SMALLER(size, block->header.size - start);
        memcpy(to, block->data + start, part);
        to += part;
        offset += part;
        size -= part;
    }
    return true;
}

bool blocks_read(struct capture_blocks *blocks, struct content content, uint64_t offset,
                 uint8_t *to, size_t size)
{
    return content.size <= CAPTURE_REGION_LIMIT && offset <= content.size &&
           size <= content.size - offset && read_level(blocks, 0, content, offset, to, size);
}
