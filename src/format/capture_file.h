/* The files of captured launches. docs/format.md describes them. */
#pragma once

#include "format/format.h"

#define CAPTURE_SUFFIX ".capture"
#define CAPTURE_MAGIC UINT64_C(0x0a4358554d4c434f) /* "OCLMUXC\n" */
/* In a live folder. While the reader holds a lock on it, writers wait for the reader. */
#define CAPTURE_PACE_FILE "pace"

enum {
    CAPTURE_FIRST_RECORD = 4096,
    CAPTURE_BLOCK = 32 << 10,
    /* The limits of what is written, and of what is read. */
    CAPTURE_LIST_LIMIT = 2048,    /* arguments, regions, units, headers or constants */
    CAPTURE_FILES_LIMIT = 999999, /* of a process */
    CAPTURE_LAUNCH_LIMIT = 16 << 20,
    CAPTURE_PROGRAM_LIMIT = 256 << 20,
};
#define CAPTURE_REGION_LIMIT (UINT64_C(1) << 40)

/* Whose file it is. It never changes, and the checksum covers it. */
struct capture_owner {
    uint64_t start_wall; /* of the process's first file */
    int32_t pid, rank;
    uint32_t sequence; /* of this file in its process, from 1 */
    uint32_t unused;
    char host[72], program[64];
};

/* The writer holds an flock on the file for as long as it may add to it. */
struct capture_header {
    _Atomic uint64_t magic; /* written last */
    uint32_t version;
    _Atomic uint32_t stopped; /* the errno that stopped the capture */
    uint64_t checksum;
    struct capture_owner owner;
    _Atomic uint64_t end;     /* of the records that are known to be whole */
    _Atomic uint64_t missed;  /* chosen launches that came after it stopped */
    _Atomic uint64_t waiting; /* launches that are to be stored once they have ended */
};
_Static_assert(sizeof(struct capture_header) == 208, "the header has one layout on all machines");

enum record_kind {
    RECORD_BLOCK = 0x4b434c42,   /* "BLCK" */
    RECORD_LAUNCH = 0x48434e4c,  /* "LNCH" */
    RECORD_OUTCOME = 0x4354554f, /* "OUTC" */
};

/* `stored` bytes follow: a zstd frame if that is less than `size`, which is at most a block. */
struct record_header {
    uint32_t kind;
    uint16_t stored, size;
    uint64_t checksum; /* the low half of the hash of its `size` bytes */
};
_Static_assert(CAPTURE_BLOCK <= UINT16_MAX, "sizes have 16 bits");

/* A content of up to one block is the record at its root. A longer one is cut into blocks, and its
 * root is that of the list of their offsets, 8 bytes each, which is a content again. */
static inline uint64_t capture_block_count(uint64_t size)
{
    return size / CAPTURE_BLOCK + (size % CAPTURE_BLOCK != 0);
}

static inline size_t capture_block_size(uint64_t size, uint64_t index)
{
    return (size_t)SMALLER(size - index * CAPTURE_BLOCK, CAPTURE_BLOCK);
}
