#include "format/writer.h"

#include <sys/mman.h>

#include "base/file.h"
#include "base/log.h"
#include "format/relay.h"
#include "format/ticks.h"

/* Chunks double from small, so that a quiet thread costs little. Many busy ones share a budget. */
enum {
    CHUNK_FIRST = 16 << 10,
    CHUNK_USUAL = 1 << 20,
    CHUNKS_BUDGET = 4 << 20,
    SHARES_OF_FILE_LIMIT = 32,
    POPULATE_WRITE = 23
};

static struct lock lock = LOCK_FREE;
static const char *folder;
static enum readership readership;
static uint32_t streams;
static atomic_bool stopped;

static void before_fork(void)
{
    lock_take(&lock);
}

static void in_parent(void)
{
    lock_drop(&lock);
}

static void in_child(void)
{
    KEEP_ERRNO;
    relay_forget();
    outfile_forget();
    streams = 0;
    stopped = false;
    lock_drop(&lock);
}

void writer_start(const char *to, const struct identity *who, enum readership read_by)
{
    folder = to;
    readership = read_by;
    outfile_name(to, who, read_by);
    ticks_start();
    pthread_atfork(before_fork, in_parent, in_child);
}

static void stop(int error)
{
    if (atomic_exchange(&stopped, true))
        return;
    if (outfile_header)
        outfile_header->stopped = (uint32_t)error;
    if (readership == READ_AND_DROPPED && (error == EPIPE || !file_exists(folder)))
        log_warn("the oclmux command that was reading the calls has gone; the program goes on");
    else
        log_warn("recording to %s stopped: %s; the program goes on", folder,
                 outfile_error_text(error));
}

static size_t size_after(size_t old)
{
    uint64_t largest = SMALLER(CHUNK_USUAL, CHUNKS_BUDGET / LARGER(streams, 1));
    largest = SMALLER(LARGER(largest, CHUNK_FIRST), file_size_limit() / SHARES_OF_FILE_LIMIT);
    return whole_pages((size_t)SMALLER(LARGER(2 * old, CHUNK_FIRST), largest));
}

static bool begin_chunk(struct chunk *chunk, size_t need, size_t old_size)
{
    if (!outfile_open())
        return false;
    if (outfile_was_deleted()) {
        errno = ENOENT;
        return false;
    }
    size_t least = whole_pages(need + sizeof(struct chunk_header));
    size_t wish = LARGER(least, size_after(old_size));
    const struct extent extent =
        readership == READ_AND_DROPPED ? relay_take(&lock, least, wish) : outfile_append(wish);
    if (!extent.header)
        return false;
    *chunk = (struct chunk){.at = (uint8_t *)(extent.header + 1),
                            .room = extent.size - sizeof *extent.header,
                            .extent = extent,
                            .stream = chunk->stream ? chunk->stream : ++streams};
    *extent.header = (struct chunk_header){
        .magic = CHUNK_MAGIC, .stream = chunk->stream, .size = (uint32_t)extent.size};
    outfile_header->end = LARGER(outfile_header->end, extent.offset + extent.size);
    if (readership == READ_AND_DROPPED)
        relay_announce(extent);
    return true;
}

/* Returns the chunk's extent, which is no longer the stream's. */
static struct extent seal(struct chunk *chunk)
{
    const struct chunk old = *chunk;
    *chunk = (struct chunk){.stream = old.stream};
    if (!old.extent.header)
        return old.extent;
    const uint8_t *records = (const uint8_t *)(old.extent.header + 1);
    size_t used = (size_t)(old.at - records);
    if (readership != READ_AND_DROPPED)
        old.extent.header->checksum = hash_bytes(old.stream, records, used);
    old.extent.header->used = (uint32_t)used;
    return old.extent;
}

bool writer_next_chunk(struct chunk *chunk, size_t need)
{
    const struct extent old = seal(chunk);
    bool recycles = readership == READ_AND_DROPPED && !stopped;
    if (old.header && !recycles)
        munmap(old.header, old.size);
    if (!stopped) {
        lock_take(&lock);
        if (old.header && recycles)
            relay_give(old);
        if (!stopped && !begin_chunk(chunk, need, old.size))
            stop(errno);
        lock_drop(&lock);
    }
    if (chunk->extent.header)
        madvise(chunk->extent.header, chunk->extent.size, POPULATE_WRITE);
    else if (outfile_header)
        outfile_header->lost++;
    return chunk->extent.header;
}

void writer_close_chunk(struct chunk *chunk)
{
    if (!chunk->extent.header)
        return;
    lock_take(&lock);
    const struct extent extent = seal(chunk);
    if (readership == READ_LATER)
        outfile_shrink(extent, whole_pages(sizeof *extent.header + extent.header->used + 1));
    munmap(extent.header, extent.size);
    lock_drop(&lock);
}

void writer_mark_exit(void)
{
    if (!outfile_header)
        return;
    lock_take(&lock);
    bool unwanted = readership == READ_AND_DROPPED && outfile_reader_is_gone();
    if (!unwanted && outfile_was_deleted())
        stop(ENOENT);
    outfile_header->exited = 1;
    lock_drop(&lock);
}

void writer_forget_chunk(struct chunk *chunk)
{
    if (chunk->extent.header)
        munmap(chunk->extent.header, chunk->extent.size);
    *chunk = (struct chunk){0};
}
