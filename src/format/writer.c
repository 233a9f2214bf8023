#include "format/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/timex.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/process.h"
#include "format/describe.h"

/* Chunks double from small, so that a quiet thread costs little disk. */
enum {
    CHUNK_FIRST = 16 << 10,
    CHUNK_USUAL = 1 << 20,
    LIVE_BACKLOG = 16 << 20,
    POPULATE_WRITE = 23
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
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

void writer_start(const char *to, const struct identity *who, bool with_reader)
{
    folder = to;
    identity = *who;
    live = with_reader;
    ticks_start();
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
        sleep_ns(MILLISECOND / 5);
    }
}

static struct chunk_header *allocate(struct stream *stream, size_t size)
{
    bool open =
        out.header ? file_is_claimed(out.fd, CLAIM_RECORDING) || open_file(0) : create_file();
    if (!open || (live && !wait_for_reader()))
        return NULL;
    struct chunk_header *chunk = map_new(out.header->end, size);
    if (!chunk)
        return NULL;
    if (!stream->id)
        stream->id = ++out.streams;
    *chunk =
        (struct chunk_header){.magic = CHUNK_MAGIC, .stream = stream->id, .size = (uint32_t)size};
    stream->offset = out.header->end;
    out.backlog_base += size;
    out.header->end += size;
    return chunk;
}

static void stop(int error)
{
    out.stopped = true;
    if (out.header)
        out.header->stopped = (uint32_t)error;
    if (live && (error == EPIPE || error == ENOENT))
        log_warn("the oclmux command that was reading the calls has gone; the program goes on");
    else
        log_warn("recording to %s stopped: %s; the program goes on", folder, strerror(error));
}

static void seal(struct stream *stream)
{
    const uint8_t *records = (const uint8_t *)(stream->chunk + 1);
    size_t used = (size_t)(stream->at - records);
    stream->chunk->checksum = hash_bytes(stream->id, records, used);
    stream->chunk->used = (uint32_t)used;
}

static void unmap(struct stream *stream)
{
    struct chunk_header *chunk = stream->chunk;
    stream->chunk = NULL;
    stream->at = NULL;
    stream->room = 0;
    if (chunk)
        munmap(chunk, stream->mapped);
}

bool writer_next_chunk(struct stream *stream, size_t need)
{
    size_t old = stream->chunk ? stream->mapped : 0;
    size_t size = whole_pages(
        LARGER(need + sizeof *stream->chunk, SMALLER(LARGER(2 * old, CHUNK_FIRST), CHUNK_USUAL)));
    if (old)
        seal(stream);
    unmap(stream);
    if (!out.stopped) {
        int cancel;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
        writer_lock();
        out.backlog_base -= old;
        if (!out.stopped && !(stream->chunk = allocate(stream, size)))
            stop(errno);
        writer_unlock();
        pthread_setcancelstate(cancel, NULL);
    }
    if (!stream->chunk) {
        if (out.header)
            out.header->lost++;
        return false;
    }
    madvise(stream->chunk, size, POPULATE_WRITE);
    stream->mapped = size;
    stream->at = (uint8_t *)(stream->chunk + 1);
    stream->room = size - sizeof *stream->chunk;
    return true;
}

/* A program may exit from a signal handler that interrupted this very file, so nothing waits. */
void writer_close_chunk(struct stream *stream)
{
    if (!stream->chunk || !stream->room || pthread_mutex_trylock(&lock) != 0)
        return;
    size_t size = whole_pages(stream->mapped - stream->room + 1);
    seal(stream);
    out.backlog_base -= stream->mapped;
    if (!live && size < stream->mapped && stream->offset + stream->mapped == out.header->end &&
        file_is_claimed(out.fd, CLAIM_RECORDING)) {
        stream->chunk->size = (uint32_t)size;
        out.header->end = stream->offset + size;
        if (ftruncate(out.fd, (off_t)out.header->end) != 0)
            out.header->end = stream->offset + (stream->chunk->size = (uint32_t)stream->mapped);
    }
    writer_unlock();
    unmap(stream);
}

void writer_mark_exit(void)
{
    if (out.header)
        out.header->exited = 1;
    if (out.header && live)
        reader_is_gone();
}

void writer_lock(void)
{
    pthread_mutex_lock(&lock);
}

void writer_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void writer_drop_stream(struct stream *stream)
{
    unmap(stream);
    *stream = (struct stream){0};
}

void writer_drop_file(void)
{
    if (out.header)
        munmap(out.header, identity.first_chunk);
    if (out.path && file_is_claimed(out.fd, CLAIM_RECORDING))
        close(out.fd);
    out = (struct writer){0};
}
