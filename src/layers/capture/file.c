#include "layers/capture/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "format/digest.h"
#include "format/outfile.h"
#include "layers/capture/scribe.h"

enum {
    /* Each file of a live capture stores its first inputs anew, so it must outlast those. */
    LIVE_FILE_SIZE = 256 << 20,
    LIVE_FILE_LAUNCHES = 4,
    LIVE_FILES = 2,
};

static struct capture_place place;
static unsigned files_made; /* also by ancestors, so that a number is never used twice */

static struct capture_file {
    struct capture_owner owner;
    struct capture_header *header;
    int fd;
    uint64_t written, launches; /* of this file */
    size_t buffered;
    uint64_t waiting;
    uint32_t oldest;       /* the sequence number of the first file that may still exist */
    uint64_t earlier_size; /* of the files from there up to this one */
    atomic_bool stopped;
} out;

void capture_file_start(const struct capture_place *where)
{
    place = *where;
}

struct path {
    char text[PATH_MAX];
};

static struct path path_of(uint32_t sequence)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s-%d-%" PRIx64 "-%06" PRIu32 CAPTURE_SUFFIX,
             place.folder, out.owner.host, out.owner.pid, out.owner.start_wall, sequence);
    return path;
}

static bool open_file(int flags)
{
    struct path path = path_of(out.owner.sequence);
    out.fd =
        file_claim(open(path.text, O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0600), CLAIM_CAPTURE);
    return out.fd >= 0;
}

static void close_file(void)
{
    if (out.header && file_is_claimed(out.fd, CLAIM_CAPTURE))
        close(out.fd);
    if (out.header)
        munmap(out.header, CAPTURE_FIRST_RECORD);
    out.header = NULL;
}

/* The mapping keeps the lock, even if the program closes our descriptor. */
static struct capture_header *map_header(void)
{
    static const uint8_t blank[CAPTURE_FIRST_RECORD];
    flock(out.fd, LOCK_EX);
    if (!file_write_harmlessly(out.fd, blank, sizeof blank))
        return NULL;
    return file_map_shared(out.fd, 0, sizeof blank);
}

static bool create_file(void)
{
    if (!out.owner.sequence) {
        out.owner = (struct capture_owner){clock_ns(CLOCK_REALTIME), getpid(), place.rank};
        strncpy(out.owner.host, process_host_name(), sizeof out.owner.host - 1);
        strncpy(out.owner.program, place.program, sizeof out.owner.program - 1);
        out.oldest = 1;
    }
    out.owner.sequence++;
    if (!open_file(O_CREAT | O_EXCL) &&
        (place.live || errno != ENOENT || !folder_make(place.folder) ||
         !open_file(O_CREAT | O_EXCL)))
        return false;
    out.header = map_header();
    if (!out.header) {
        file_close(&out.fd);
        return false;
    }
    out.written = CAPTURE_FIRST_RECORD;
    out.launches = 0;
    out.header->version = FORMAT_VERSION;
    out.header->owner = out.owner;
    out.header->checksum = digest_of(&out.owner, sizeof out.owner).low;
    out.header->end = out.written;
    out.header->waiting = out.waiting;
    out.header->magic = CAPTURE_MAGIC;
    files_made++;
    return true;
}

static bool is_locked(const char *name)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", place.folder, name);
    FD(fd) = open(path.text, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && flock(fd, LOCK_SH | LOCK_NB) != 0;
}

/* Finds out what the live reader has deleted of the files before `end`. */
static void count_unread(uint32_t end)
{
    out.earlier_size = 0;
    for (uint32_t sequence = out.oldest; sequence < end; sequence++) {
        struct stat file;
        if (stat(path_of(sequence).text, &file) == 0)
            out.earlier_size += (uint64_t)file.st_size;
        else if (sequence == out.oldest)
            out.oldest++;
    }
}

/* Nobody else is left to remove the files. */
static void leave_dead_reader(void)
{
    for (uint32_t sequence = out.oldest; sequence && sequence <= out.owner.sequence; sequence++)
        unlink(path_of(sequence).text);
    struct path pace;
    snprintf(pace.text, sizeof pace.text, "%s/" CAPTURE_PACE_FILE, place.folder);
    unlink(pace.text);
    rmdir(place.folder);
    capture_file_stop(EPIPE);
}

static void wait_for_reader(void)
{
    for (;; sleep_ns(MILLISECOND)) {
        count_unread(out.owner.sequence + 1);
        bool has_room =
            out.owner.sequence + 1 - out.oldest < LIVE_FILES && out.earlier_size <= place.limit / 2;
        if (has_room || !is_locked(CAPTURE_PACE_FILE))
            return;
    }
}

static bool is_full(void)
{
    return out.written >= place.limit / 4 ||
           (out.written >= LIVE_FILE_SIZE && out.launches >= LIVE_FILE_LAUNCHES);
}

unsigned capture_file_prepare(void)
{
    if (out.stopped)
        return 0;
    if (place.live && out.header && is_full()) {
        out.header->waiting = 0;
        close_file();
        wait_for_reader();
    }
    if (place.live && !is_locked("."))
        leave_dead_reader();
    else if (!out.header && !create_file())
        capture_file_stop(errno);
    out.launches++;
    return out.stopped ? 0 : files_made;
}

static bool is_within_limit(void)
{
    if (out.earlier_size && out.earlier_size + out.written + out.buffered > place.limit)
        count_unread(out.owner.sequence);
    return out.earlier_size + out.written + out.buffered <= place.limit;
}

/* A quota is as good as a full disk, and its number stands for our own limit. */
static void stop_for(int error)
{
    capture_file_stop(error == EDQUOT ? ENOSPC : error);
}

/* The first `size` bytes of the buffer now count as written. False if all is to be dropped. */
static bool admit(size_t size)
{
    /* Programs close descriptors that they do not own. */
    if (!out.stopped && size && !file_is_claimed(out.fd, CLAIM_CAPTURE) && !open_file(O_APPEND))
        stop_for(errno);
    if (!out.stopped && !is_within_limit())
        capture_file_stop(EDQUOT);
    out.buffered = out.stopped ? 0 : out.buffered - size;
    out.written += out.stopped ? 0 : size;
    return !out.stopped;
}

bool capture_file_flush(void)
{
    int error = scribe_wait();
    if (error)
        stop_for(error);
    size_t size = out.buffered;
    if (admit(size) && size && !file_write_harmlessly(out.fd, scribe_buffer(), size))
        stop_for(errno);
    if (!out.stopped)
        out.header->end = out.written;
    return !out.stopped;
}

/* The page cache is faster with pieces that are aligned in the file. */
uint8_t *capture_file_reserve(uint64_t *offset)
{
    size_t piece = SCRIBE_PIECE - (size_t)(out.written % SCRIBE_PIECE);
    if (out.buffered >= piece && admit(piece)) {
        const uint8_t *rest = scribe_buffer() + piece;
        scribe_hand_over(out.fd, out.written - piece, piece);
        memmove(scribe_buffer(), rest, out.buffered);
    }
    *offset = out.written + out.buffered;
    return scribe_buffer() + out.buffered;
}

void capture_file_commit(size_t size)
{
    out.buffered += size;
}

void capture_file_stop(int error)
{
    if (out.stopped)
        return;
    if (out.header)
        out.header->stopped = (uint32_t)error;
    out.stopped = true;
    /* A live reader tells of it itself, and if that has gone, the recorder does. */
    if (place.live)
        return;
    TEXT(limit);
    text_size(&limit, place.limit);
    if (error == EDQUOT)
        place.warn("capture stopped at OCL_CAPTURE_LIMIT, %s; the program goes on",
                   text_get(&limit));
    else
        place.warn("capture to %s stopped: %s; the program goes on", place.folder,
                   outfile_error_text(error));
}

bool capture_file_is_stopped(void)
{
    return out.stopped;
}

void capture_file_miss(void)
{
    if (out.stopped && out.header)
        out.header->missed++;
}

void capture_file_note_waiting(uint64_t launches)
{
    out.waiting = launches;
    if (out.header)
        out.header->waiting = launches;
}

void capture_file_forget(void)
{
    close_file();
    scribe_forget();
    out = (struct capture_file){0};
}
