#include "reader/chunks.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/must.h"

static bool is_chunk(const struct chunk_header *chunk, uint64_t room)
{
    return chunk->magic == CHUNK_MAGIC && chunk->stream && chunk->size &&
           chunk->size % CHUNK_ALIGN == 0 && chunk->size <= SMALLER(room, CHUNK_LIMIT) &&
           chunk->used <= chunk->size - sizeof *chunk;
}

/* Returns the chunk's size, or 0 at the end of the file. */
static uint32_t take_chunk(struct process *process, uint64_t offset, uint64_t end)
{
    struct chunk_header chunk;
    if (pread(process_fd(process), &chunk, sizeof chunk, (off_t)offset) != sizeof chunk)
        return 0;
    if (!is_chunk(&chunk, end - offset)) {
        process->damaged += CHUNK_ALIGN;
        return CHUNK_ALIGN;
    }
    uint32_t index = must_index(&process->stream_index, chunk.stream, process->streams.count);
    struct read_stream *stream = MUST_AT(&process->streams, index);
    if (stream->next_chunk == stream->chunks.count) {
        stream->next_chunk = 0;
        stream->chunks.count = 0;
    }
    *MUST_ADD(&stream->chunks) = (struct chunk_place){offset, chunk.size};
    return chunk.size;
}

static bool measure(struct process *process)
{
    struct stat file;
    if (fstat(process_fd(process), &file) != 0)
        return false;
    process->size = (uint64_t)file.st_size;
    return true;
}

static void scan_relay(struct process *process)
{
    struct relay *relay = process->relay;
    uint32_t announced = relay->announced;
    if ((announced == relay->taken && process->size >= process->end) || !measure(process))
        return;
    for (; relay->taken != announced; relay->taken++)
        if (!take_chunk(process, relay->offset[relay->taken % RELAY_SLOTS], process->size))
            process->damaged += CHUNK_ALIGN;
}

void chunks_scan(struct process *process)
{
    if (process->relay) {
        scan_relay(process);
        return;
    }
    if (process->scanned >= process->end || !measure(process))
        return;
    for (uint32_t size = 1; size && process->scanned < process->end; process->scanned += size)
        size = take_chunk(process, process->scanned, process->end);
}

void chunks_drop(struct process *process, struct read_stream *stream)
{
    if (!stream->chunk)
        return;
    stack_copy_data(&stream->stack);
    bool is_sealed = stream->chunk->used;
    munmap(stream->mapping, stream->mapped);
    const uint32_t given_back = 0;
    if (process->relay && is_sealed &&
        pwrite(process_fd(process), &given_back, sizeof given_back, (off_t)stream->place.offset) <
            0)
        process->damaged += stream->place.size;
    stream->chunk = NULL;
    stream->in = (struct cursor){0};
}

static bool map_chunk(struct process *process, struct read_stream *stream)
{
    struct chunk_place place = stream->chunks.item[stream->next_chunk++];
    stream->place = place;
    size_t lead = (size_t)(place.offset % (uint64_t)getpagesize());
    size_t size = (size_t)SMALLER(place.size, process->size - SMALLER(place.offset, process->size));
    stream->mapped = lead + size;
    stream->mapping = size < sizeof *stream->chunk
                          ? MAP_FAILED
                          : mmap(NULL, stream->mapped, PROT_READ, MAP_SHARED, process_fd(process),
                                 (off_t)(place.offset - lead));
    if (stream->mapping == MAP_FAILED)
        return false;
    const uint8_t *start = stream->mapping + lead;
    const struct chunk_header *chunk = (const struct chunk_header *)start;
    stream->chunk = chunk;
    stream->in = (struct cursor){start + sizeof *chunk, start + size, false};
    memset(stream->base, 0, sizeof stream->base);
    /* A chunk that was cut, or never sealed, is read for as long as it makes sense. */
    size_t used = chunk->used;
    if (!used || used > size - sizeof *chunk)
        return true;
    stream->in.end = stream->in.at + used;
    return process->shared || hash_bytes(chunk->stream, stream->in.at, used) == chunk->checksum;
}

bool chunks_advance(struct process *process, struct read_stream *stream)
{
    while (stream->next_chunk < stream->chunks.count) {
        chunks_drop(process, stream);
        if (map_chunk(process, stream))
            return true;
        process->damaged += stream->place.size;
        stream->in.at = stream->in.end;
        stack_clear(&stream->stack);
    }
    return false;
}
