#include "format/outfile.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/timex.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "base/sandbox.h"
#include "format/describe.h"

struct file_header *_Atomic outfile_header;

static const char *folder, *path;
static struct identity identity;
static enum readership readership;
static int fd = -1;

void outfile_name(const char *to, const struct identity *who, enum readership read_by)
{
    folder = to;
    identity = *who;
    readership = read_by;
}

size_t whole_pages(size_t size)
{
    size_t page = (size_t)getpagesize();
    return (size + page - 1) / page * page;
}

/* Allocated first: a page of a hole that the disk has no room for would be a SIGBUS. */
static void *map_new(uint64_t offset, size_t size)
{
    int error = offset + size > file_size_limit() ? EFBIG : EINTR;
    while (error == EINTR)
        error = posix_fallocate(fd, (off_t)offset, (off_t)size);
    errno = error;
    return error ? NULL : file_map_shared(fd, offset, size);
}

static bool open_file(int flags)
{
    fd = file_claim(open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0600), CLAIM_RECORDING);
    /* By this lock, a reader in another PID namespace knows who we are and that we are here. */
    if (fd >= 0 && readership != READ_LATER)
        fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK});
    return fd >= 0;
}

/* Filters that keep a service from setting the clock kill it for asking, too. */
static uint64_t clock_error(void)
{
    struct timex clock = {0};
    if (sandbox_has_filter() || adjtimex(&clock) < 0)
        return CLOCK_NOT_ASKED;
    return clock.status & STA_UNSYNC ? CLOCK_UNSYNCHRONISED : (uint64_t)clock.maxerror * 1000;
}

static void describe_process(size_t schema_size)
{
    size_t relay_size = readership == READ_AND_DROPPED ? sizeof(struct relay) : 0;
    identity.clock_error = clock_error();
    identity.start = now_ns();
    identity.start_wall = clock_ns(CLOCK_REALTIME);
    identity.pid = getpid();
    identity.pid_space = process_pid_space();
    identity.word = sizeof(void *);
    identity.schema_size = (uint32_t)schema_size;
    identity.first_chunk =
        (uint32_t)whole_pages(sizeof(struct file_header) + schema_size + relay_size);
    strncpy(identity.host, process_host_name(), sizeof identity.host - 1);
}

static bool create_file(void)
{
    TEXT(schema);
    describe_calls(&schema);
    describe_process(schema.size);
    path = keep_format("%s/%s-%d-%" PRIx64 FORMAT_SUFFIX, folder, identity.host, identity.pid,
                       identity.start_wall);
    errno = ENOMEM;
    if (schema.failed || !*path)
        return false;
    bool may_make_folder = readership == READ_LATER;
    if (!open_file(O_CREAT | O_EXCL) && (!may_make_folder || errno != ENOENT ||
                                         !folder_make(folder) || !open_file(O_CREAT | O_EXCL)))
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
    outfile_header = header;
    return true;
}

bool outfile_open(void)
{
    return outfile_header ? file_is_claimed(fd, CLAIM_RECORDING) || open_file(0) : create_file();
}

bool outfile_was_deleted(void)
{
    struct stat file;
    if (!file_is_claimed(fd, CLAIM_RECORDING))
        return stat(path, &file) != 0 && errno == ENOENT;
    return fstat(fd, &file) == 0 ? !file.st_nlink : errno == ESTALE;
}

struct extent outfile_append(size_t size)
{
    return (struct extent){map_new(outfile_header->end, size), outfile_header->end, size};
}

void outfile_shrink(struct extent extent, size_t size)
{
    uint64_t end = extent.offset + extent.size;
    if (size >= extent.size || end != outfile_header->end || !file_is_claimed(fd, CLAIM_RECORDING))
        return;
    extent.header->size = (uint32_t)size;
    outfile_header->end = extent.offset + size;
    if (ftruncate(fd, (off_t)outfile_header->end) != 0) {
        extent.header->size = (uint32_t)extent.size;
        outfile_header->end = end;
    }
}

bool outfile_reader_is_gone(void)
{
    FD(lock) = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0 || flock(lock, LOCK_SH | LOCK_NB) != 0)
        return false;
    unlink(path);
    rmdir(folder);
    return true;
}

void outfile_forget(void)
{
    if (outfile_header)
        munmap(outfile_header, identity.first_chunk);
    if (file_is_claimed(fd, CLAIM_RECORDING))
        close(fd);
    outfile_header = NULL;
    fd = -1;
}

const char *outfile_error_text(int error)
{
    if (error == ENODEV)
        return "its file system cannot map a file for writing; record to a local folder, and copy "
               "that afterwards";
    return error == ENOENT ? "its file was deleted while it was being written" : strerror(error);
}
