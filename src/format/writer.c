#include "format/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/timex.h>
#include <unistd.h>

#include "base/file.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/process.h"
#include "format/describe.h"
#include "format/ticks.h"

/* Chunks double from small, so that a quiet thread costs little disk. */
enum {
    CHUNK_FIRST = 16 << 10,
    CHUNK_USUAL = 1 << 20,
    LIVE_BACKLOG = 16 << 20,
    POPULATE_WRITE = 23
};

static struct lock lock = LOCK_FREE;
static const char *folder;
static struct identity identity;
static bool live;

static struct writer {
    const char *path;
    int fd;
    struct file_header *_Atomic header;
    uint32_t streams;
    uint64_t backlog_base; /* bytes in chunks that a live reader cannot finish yet */
    atomic_bool stopped;
} out;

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
    if (out.header)
        munmap(out.header, identity.first_chunk);
    if (out.path && file_is_claimed(out.fd, CLAIM_RECORDING))
        close(out.fd);
    out = (struct writer){0};
    lock_drop(&lock);
}

void writer_start(const char *to, const struct identity *who, bool with_reader)
{
    folder = to;
    identity = *who;
    live = with_reader;
    ticks_start();
    pthread_atfork(before_fork, in_parent, in_child);
}

static size_t whole_pages(size_t size)
{
    size_t page = (size_t)getpagesize();
    return (size + page - 1) / page * page;
}

/* Allocated first: a page of a hole that the disk has no room for would be a SIGBUS. */
static void *map_new(uint64_t offset, size_t size)
{
    int error = offset + size > file_size_limit() ? EFBIG : EINTR;
    while (error == EINTR)
        error = posix_fallocate(out.fd, (off_t)offset, (off_t)size);
    errno = error;
    void *memory =
        error ? MAP_FAILED
              : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, out.fd, (off_t)offset);
    return memory == MAP_FAILED ? NULL : memory;
}

static bool open_file(int flags)
{
    out.fd =
        file_claim(open(out.path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0600), CLAIM_RECORDING);
    /* A live reader in another PID namespace knows by this lock that we are still here. */
    if (out.fd >= 0 && live)
        fcntl(out.fd, F_SETLK, &(struct flock){.l_type = F_WRLCK});
    return out.fd >= 0;
}

static void describe_process(size_t schema_size)
{
    struct timex clock = {0};
    identity.start = now_ns();
    identity.start_wall = clock_ns(CLOCK_REALTIME);
    bool synchronised = adjtimex(&clock) >= 0 && !(clock.status & STA_UNSYNC);
    identity.clock_error = synchronised ? (uint64_t)clock.maxerror * 1000 : CLOCK_UNSYNCHRONISED;
    identity.pid = getpid();
    identity.word = sizeof(void *);
    identity.schema_size = (uint32_t)schema_size;
    identity.first_chunk = (uint32_t)whole_pages(sizeof *out.header + schema_size);
    strncpy(identity.host, process_host_name(), sizeof identity.host - 1);
}

static bool create_file(void)
{
    TEXT(schema);
    describe_calls(&schema);
    describe_process(schema.size);
    out.path = keep_format("%s/%s-%d-%" PRIx64 FORMAT_SUFFIX, folder, identity.host, identity.pid,
                           identity.start_wall);
    errno = ENOMEM;
    if (schema.failed || !*out.path)
        return false;
    if (!open_file(O_CREAT | O_EXCL) &&
        (live || errno != ENOENT || !folder_make(folder) || !open_file(O_CREAT | O_EXCL)))
        return false;
    struct file_header *header = map_new(0, identity.first_chunk);
    if (!header)
        return false;
    memcpy(header + 1, schema.data, schema.size);
    header->version = FORMAT_VERSION;
    header->identity = identity;
    header->checksum = format_checksum(&identity, schema.data);
    header->end = identity.first_chunk;
    header->magic = FORMAT_MAGIC;
    out.header = header;
    return true;
}

/* If so, nobody else will remove our file. */
static bool reader_is_gone(void)
{
    FD(fd) = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0 ? flock(fd, LOCK_SH | LOCK_NB) != 0 : errno != ENOENT)
        return false;
    unlink(out.path);
    rmdir(folder);
    errno = EPIPE;
    return true;
}

static bool wait_for_reader(void)
{
    for (unsigned round = 0;; round++) {
        if (round % 256 == 0 && reader_is_gone())
            return false;
        if (out.header->end - out.header->consumed <= LIVE_BACKLOG + out.backlog_base)
            return true;
        lock_pause(&lock, MILLISECOND / 5);
    }
}

static bool allocate(struct chunk *chunk, size_t size)
{
    bool open =
        out.header ? file_is_claimed(out.fd, CLAIM_RECORDING) || open_file(0) : create_file();
    if (!open || (live && !wait_for_reader()))
        return false;
    struct chunk_header *header = map_new(out.header->end, size);
    if (!header)
        return false;
    uint32_t stream = chunk->stream ? chunk->stream : ++out.streams;
    *header = (struct chunk_header){.magic = CHUNK_MAGIC, .stream = stream, .size = (uint32_t)size};
    *chunk = (struct chunk){.at = (uint8_t *)(header + 1),
                            .room = size - sizeof *header,
                            .header = header,
                            .offset = out.header->end,
                            .size = size,
                            .stream = stream};
    out.backlog_base += size;
    out.header->end += size;
    return true;
}

static void stop(int error)
{
    if (atomic_exchange(&out.stopped, true))
        return;
    if (out.header)
        out.header->stopped = (uint32_t)error;
    if (live && (error == EPIPE || error == ENOENT))
        log_warn("the oclmux command that was reading the calls has gone; the program goes on");
    else
        log_warn("recording to %s stopped: %s; the program goes on", folder, strerror(error));
}

static void seal(struct chunk *chunk)
{
    const uint8_t *records = (const uint8_t *)(chunk->header + 1);
    size_t used = (size_t)(chunk->at - records);
    chunk->header->checksum = hash_bytes(chunk->stream, records, used);
    chunk->header->used = (uint32_t)used;
}

static void unmap(struct chunk *chunk)
{
    const struct chunk old = *chunk;
    *chunk = (struct chunk){.stream = old.stream};
    if (old.header)
        munmap(old.header, old.size);
}

bool writer_next_chunk(struct chunk *chunk, size_t need)
{
    size_t old = chunk->size;
    size_t size = whole_pages(
        LARGER(need + sizeof *chunk->header, SMALLER(LARGER(2 * old, CHUNK_FIRST), CHUNK_USUAL)));
    if (old)
        seal(chunk);
    unmap(chunk);
    if (!out.stopped) {
        lock_take(&lock);
        out.backlog_base -= old;
        if (!out.stopped && !allocate(chunk, size))
            stop(errno);
        lock_drop(&lock);
    }
    if (chunk->header)
        madvise(chunk->header, size, POPULATE_WRITE);
    else if (out.header)
        out.header->lost++;
    return chunk->header;
}

/* Only the file's last chunk can shrink. */
static void shrink(const struct chunk *chunk)
{
    size_t size = whole_pages(chunk->size - chunk->room + 1);
    if (live || size >= chunk->size || chunk->offset + chunk->size != out.header->end ||
        !file_is_claimed(out.fd, CLAIM_RECORDING))
        return;
    chunk->header->size = (uint32_t)size;
    out.header->end = chunk->offset + size;
    if (ftruncate(out.fd, (off_t)out.header->end) != 0) {
        chunk->header->size = (uint32_t)chunk->size;
        out.header->end = chunk->offset + chunk->size;
    }
}

void writer_close_chunk(struct chunk *chunk)
{
    if (!chunk->header)
        return;
    lock_take(&lock);
    seal(chunk);
    out.backlog_base -= chunk->size;
    shrink(chunk);
    unmap(chunk);
    lock_drop(&lock);
}

void writer_mark_exit(void)
{
    if (out.header)
        out.header->exited = 1;
    if (out.header && live)
        reader_is_gone();
}

void writer_forget_chunk(struct chunk *chunk)
{
    unmap(chunk);
    chunk->stream = 0;
}
