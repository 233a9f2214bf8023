/* A process's recording file, which hands out chunks. Any thread or signal handler may call. */
#pragma once

#include "format/outfile.h"

/* A stream's present chunk. It starts as all zeros. */
struct chunk {
    uint8_t *at; /* where the next record goes */
    size_t room; /* from there on; 0 makes the next record ask for a new chunk */
    struct extent extent;
    uint32_t stream; /* 0 before the first chunk */
};

/* Nothing is created before the first record. Of `identity`, the caller gives run, job, rank,
 * sample, partial and program. With READ_AND_DROPPED, the reader holds a lock on the folder, and
 * the writer waits for it. */
void writer_start(const char *folder, const struct identity *identity, enum readership readership);
/* Seals the chunk and replaces it by one with room for `need` bytes. False if recording has
 * stopped; the record is then counted as lost. */
bool writer_next_chunk(struct chunk *chunk, size_t need);
/* Seals the chunk and, where it can, gives back the unused space. The stream stays usable. */
void writer_close_chunk(struct chunk *chunk);
void writer_mark_exit(void);
/* In the child of a fork, which gets a file of its own: lets go of a chunk of the parent's. */
void writer_forget_chunk(struct chunk *chunk);
