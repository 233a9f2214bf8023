/* The records and contents of one .capture file, which is not trusted. */
#pragma once

#include <zstd.h>

#include "format/capture_file.h"
#include "format/captured.h"

/* Enough for CAPTURE_REGION_LIMIT: the data, and three lists above it. */
enum { BLOCK_LEVELS = 4 };

struct loaded_record {
    uint64_t offset; /* 0 if it holds none */
    struct record_header header;
    uint8_t data[CAPTURE_BLOCK];
};

struct capture_blocks {
    int fd;         /* or -1 */
    bool unchecked; /* ignore checksums, so that a fuzzer gets past them */
    ZSTD_DCtx *decompressor;
    struct loaded_record last[BLOCK_LEVELS];
    uint8_t packed[CAPTURE_BLOCK];
};

/* Closes the file, and goes on with `fd`, which may be -1. */
void blocks_switch(struct capture_blocks *blocks, int fd);
/* Each of these returns false if the file is damaged or ends too soon. */
bool blocks_read_header(const struct capture_blocks *blocks, uint64_t offset,
                        struct record_header *header);
bool blocks_load(struct capture_blocks *blocks, uint64_t offset, struct loaded_record *record);
bool blocks_read(struct capture_blocks *blocks, struct content content, uint64_t offset,
                 uint8_t *to, size_t size);
