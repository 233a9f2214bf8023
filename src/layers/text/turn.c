#include "layers/text/turn.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>

#include "base/file.h"
#include "base/map.h"
#include "base/process.h"
#include "config/environment.h"

enum { TURNS = 4096, SPINS = 64 };
#define PATIENCE SECOND

/* Without a file, only the process and its forks share them. */
static struct turn *map_turns(void)
{
    const size_t size = TURNS * sizeof(struct turn);
    const char *folder = file_size_limit() >= size ? env_state_folder() : NULL;
    FD(fd) = folder
                 ? open(path_join(folder, "turns"), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600)
                 : -1;
    bool named = fd >= 0 && posix_fallocate(fd, 0, (off_t)size) == 0;
    struct turn *all = mmap(NULL, size, PROT_READ | PROT_WRITE,
                            MAP_SHARED | (named ? 0 : MAP_ANONYMOUS), named ? fd : -1, 0);
    return all == MAP_FAILED ? NULL : all;
}

/* Behind a full pipe, as in front of a pager, the holder has every reason to be slow. */
static bool is_full(int fd)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, 0) == 0;
}

static bool take_from(struct turn *turn, uint32_t holder, pid_t thread)
{
    if (!atomic_compare_exchange_strong(&turn->holder, &holder, (uint32_t)thread))
        return false;
    uint32_t taken = atomic_load_explicit(&turn->taken, memory_order_relaxed);
    atomic_store_explicit(&turn->taken, taken + 1, memory_order_relaxed);
    return true;
}

void turn_take(struct turn *turn, int fd, pid_t thread)
{
    for (unsigned spins = 0; spins < SPINS; spins++)
        if (take_from(turn, 0, thread))
            return;
    uint32_t taken = turn->taken;
    for (uint64_t since = now_ns();; sleep_ns(MILLISECOND / 20)) {
        uint32_t holder = turn->holder;
        if (taken != turn->taken || is_full(fd)) {
            taken = turn->taken;
            since = now_ns();
        }
        bool is_free = !holder || holder == (uint32_t)thread || !process_exists((pid_t)holder) ||
                       now_ns() - since > PATIENCE;
        if (is_free && take_from(turn, holder, thread))
            return;
    }
}

void turn_end(struct turn *turn)
{
    atomic_store_explicit(&turn->holder, 0, memory_order_release);
}

/* What is known of an earlier output with the same inode, or of processes long gone, is stale. */
static void forget_stale(struct turn *turn, uint64_t output, const struct stat *file)
{
    bool is_other = turn->output != output;
    bool line_is_over =
        S_ISREG(file->st_mode) ? !file->st_size : !process_exists((pid_t)(turn->open_line >> 32));
    if (is_other || line_is_over)
        turn->open_line = 0;
    if (is_other || !process_exists((pid_t)turn->first_thread))
        turn->first_thread = 0;
    turn->output = output;
}

struct turn *turn_find(int fd, pid_t thread)
{
    static struct turn *turns;
    struct stat file;
    if (fstat(fd, &file) != 0 || (!turns && !(turns = map_turns())))
        return NULL;
    uint64_t output = hash_number(file.st_dev, file.st_ino);
    struct turn *turn = &turns[output % TURNS];
    turn_take(turn, fd, thread);
    fstat(fd, &file);
    forget_stale(turn, output, &file);
    turn_end(turn);
    return turn;
}
