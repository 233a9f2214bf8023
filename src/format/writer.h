/* A process's recording file, from which its streams get their chunks. */
#pragma once

#include "format/stream.h"

/* Nothing is created before the first record. Of `identity`, the caller gives run, job, rank,
 * sample, partial and program. With `live`, a reader holds a lock on the folder and frees what it
 * has read, and the writer waits for it. */
void writer_start(const char *folder, const struct identity *identity, bool live);
/* Seals the stream's chunk and gives it one with room for `need` bytes. */
bool writer_next_chunk(struct stream *stream, size_t need);
/* Seals the chunk and, where it can, gives back the unused space. The stream stays usable. */
void writer_close_chunk(struct stream *stream);
void writer_mark_exit(void);

/* Around fork. The child also drops each stream, and gets a file of its own. */
void writer_lock(void);
void writer_unlock(void);
void writer_drop_stream(struct stream *stream);
void writer_drop_file(void);
