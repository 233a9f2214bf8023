#include "loader/memo.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/map.h"

/* A mark is the time when loading began, under a lock that the kernel drops if the process dies. */
enum { MARKS_AT = 4096, MARKS = 512, FILE_SIZE = MARKS_AT + MARKS * sizeof(uint64_t) };
_Static_assert(sizeof(struct memo) <= MARKS_AT, "the plan overlaps the marks");

static const char *path;
static uint64_t own_key;

static int open_file(int flags)
{
    return path ? open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | flags, 0600) : -1;
}

int memo_open(uint64_t key)
{
    const char *folder = file_size_limit() >= FILE_SIZE ? env_state_folder() : NULL;
    own_key = key;
    path = folder ? keep_format("%s/trial-%016" PRIx64, folder, key) : NULL;
    FD(fd) = open_file(O_CREAT);
    struct stat file;
    if (fd < 0 || fstat(fd, &file) != 0 || !S_ISREG(file.st_mode) || file.st_uid != geteuid())
        path = NULL;
    return path ? fcntl(fd, F_DUPFD_CLOEXEC, 3) : -1;
}

static bool lock(int fd, off_t at, short type)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = at, .l_len = 1};
    return fcntl(fd, F_OFD_SETLK, &range) == 0;
}

static uint64_t checksum(const struct memo *memo)
{
    return hash_bytes(hash_number(memo->key, memo->made), &memo->plan, sizeof memo->plan);
}

bool memo_read(int fd, size_t drivers, struct memo *memo)
{
    return pread(fd, memo, sizeof *memo, 0) == sizeof *memo && memo->key == own_key &&
           memo->checksum == checksum(memo) && plan_is_valid(&memo->plan, drivers);
}

static bool put_mark(int fd, off_t at, uint64_t time)
{
    return pwrite(fd, &time, sizeof time, at) == sizeof time;
}

static bool find_casualties(int fd, uint64_t timeout_ns, bool clear)
{
    uint64_t marks[MARKS] = {0};
    bool found = pread(fd, marks, sizeof marks, MARKS_AT) < 0;
    for (size_t i = 0; i < MARKS; i++) {
        off_t at = (off_t)(MARKS_AT + i * sizeof *marks);
        if (!marks[i])
            continue;
        bool unheld = lock(fd, at, F_WRLCK);
        /* Its process may have finished since the marks were read. */
        bool lost = unheld ? pread(fd, &marks[i], sizeof *marks, at) > 0 && marks[i]
                           : clock_ns(CLOCK_REALTIME) > marks[i] + timeout_ns;
        if (lost && clear)
            put_mark(fd, at, 0);
        if (unheld)
            lock(fd, at, F_UNLCK);
        found |= lost;
    }
    return found;
}

bool memo_has_casualty(int fd, uint64_t timeout_ns)
{
    return find_casualties(fd, timeout_ns, false);
}

void memo_lock(int fd, uint64_t patience_ns)
{
    /* Not a blocking lock: its holder may be stopped in a debugger. */
    uint64_t began = now_ns();
    while (!lock(fd, 0, F_WRLCK) && (errno == EAGAIN || errno == EACCES) &&
           now_ns() - began < patience_ns)
        sleep_ns(2 * MILLISECOND);
}

void memo_unlock(int fd)
{
    lock(fd, 0, F_UNLCK);
}

void memo_write(int fd, const struct plan *plan)
{
    struct memo memo = {0, own_key, clock_ns(CLOCK_REALTIME), *plan};
    memo.checksum = checksum(&memo);
    if (pwrite(fd, &memo, sizeof memo, 0) == sizeof memo)
        find_casualties(fd, plan->timeout_ns, true);
}

void memo_forget(void)
{
    FD(fd) = open_file(0);
    put_mark(fd, offsetof(struct memo, checksum), 0);
}

struct memo_mark memo_mark(void)
{
    int error = errno;
    struct memo_mark mark = {file_move_high(open_file(0)), 0};
    for (size_t i = 0; mark.fd >= 0 && i < MARKS && !mark.at; i++) {
        off_t at = (off_t)(MARKS_AT + ((size_t)getpid() + i) % MARKS * sizeof(uint64_t));
        if (lock(mark.fd, at, F_WRLCK) && put_mark(mark.fd, at, clock_ns(CLOCK_REALTIME)))
            mark.at = at;
    }
    errno = error;
    return mark;
}

void memo_unmark(struct memo_mark mark)
{
    int error = errno;
    if (mark.at)
        put_mark(mark.fd, mark.at, 0);
    file_close(&mark.fd);
    errno = error;
}
