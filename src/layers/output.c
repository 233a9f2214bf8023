#include "layers/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/map.h"
#include "base/process.h"
#include "config/environment.h"
#include "format/render.h"

/* What a user's processes on one node know about one file, pipe or terminal. */
struct turn {
    _Atomic uint64_t writer; /* the process that is writing now */
    uint64_t output;         /* which one this is about */
    uint64_t open_line;      /* the line that lacks its end, or 0 */
    uint64_t first_thread;   /* whose lines need no prefix */
};
enum { TURNS = 4096, PATIENCE = 20000 };

static const char *file_pattern;
static int own_rank;
static struct turn *turns;

static struct output {
    bool opened, closed, may_signal;
    int fd;
    const char *path;
    struct stat file;
    struct turn *turn;
    uint64_t pid, lines;
    struct text text;
} out;

static const char *expand(const char *pattern)
{
    TEXT(path);
    for (const char *at = pattern; *at; at++) {
        int code = at[0] == '%' && at[1] && strchr("phr%", at[1]) ? *++at : 0;
        if (code == 'p' || code == 'r')
            text_int(&path, code == 'p' ? getpid() : LARGER(own_rank, 0));
        else if (code == 'h')
            text_str(&path, process_host_name());
        else
            text_char(&path, *at);
    }
    return keep_text(&path);
}

static struct turn *map_turns(void)
{
    const size_t size = TURNS * sizeof *turns;
    const char *folder = file_size_limit() >= size ? env_state_folder() : NULL;
    FD(fd) = folder
                 ? open(path_join(folder, "turns"), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600)
                 : -1;
    bool named = fd >= 0 && posix_fallocate(fd, 0, (off_t)size) == 0;
    struct turn *all = mmap(NULL, size, PROT_READ | PROT_WRITE,
                            MAP_SHARED | (named ? 0 : MAP_ANONYMOUS), named ? fd : -1, 0);
    return all == MAP_FAILED ? NULL : all;
}

/* The holder may have died, or be stopped in a debugger; then the turn is taken from it. */
static void take_turn(void)
{
    for (unsigned tries = 0;; tries++) {
        uint64_t holder = 0;
        if (atomic_compare_exchange_strong(&out.turn->writer, &holder, out.pid))
            return;
        if (tries < 64)
            continue;
        if ((tries > PATIENCE || !process_exists((pid_t)holder)) &&
            atomic_compare_exchange_strong(&out.turn->writer, &holder, out.pid))
            return;
        sleep_ns(MILLISECOND / 20);
    }
}

static void end_turn(void)
{
    atomic_store_explicit(&out.turn->writer, 0, memory_order_release);
}

/* What is known of an earlier output with the same inode, or of processes long gone, is stale. */
static void find_turn(void)
{
    uint64_t output = hash_number(out.file.st_dev, out.file.st_ino);
    out.turn = &turns[output % TURNS];
    take_turn();
    fstat(out.fd, &out.file);
    bool regular = S_ISREG(out.file.st_mode);
    if (out.turn->output != output ||
        (regular ? !out.file.st_size : !process_exists((pid_t)(out.turn->open_line >> 32))))
        out.turn->open_line = 0;
    if (out.turn->output != output || !process_exists((pid_t)out.turn->first_thread))
        out.turn->first_thread = 0;
    out.turn->output = output;
    end_turn();
}

static bool open_output(void)
{
    const int flags = O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC;
    out.opened = true;
    out.pid = (uint64_t)getpid();
    out.fd = STDERR_FILENO;
    out.path = file_pattern ? expand(file_pattern) : NULL;
    if (out.path && (out.fd = open(out.path, flags, 0600)) < 0 && errno == ENOENT &&
        folder_make(path_folder(out.path)))
        out.fd = open(out.path, flags, 0600);
    if (out.path)
        out.fd = file_claim(out.fd, CLAIM_TRACE);
    out.closed = !turns || out.fd < 0 || fstat(out.fd, &out.file) != 0;
    out.may_signal = !S_ISREG(out.file.st_mode) || file_size_limit() < INT64_MAX;
    if (!out.closed)
        find_turn();
    return !out.closed;
}

bool output_start(const char *pattern, int rank)
{
    file_pattern = pattern ? path_absolute(pattern) : NULL;
    own_rank = rank;
    turns = map_turns();
    if (!open_output())
        log_problem("cannot write the trace to %s: %s", out.path ? out.path : "stderr",
                    strerror(errno));
    return !out.closed;
}

void output_after_fork(void)
{
    if (out.path && out.opened && !out.closed && file_is_claimed(out.fd, CLAIM_TRACE))
        close(out.fd);
    out.opened = out.closed = false;
}

static void flush(void)
{
    bool written = (out.may_signal ? file_write_harmlessly : file_write_all)(out.fd, out.text.data,
                                                                             out.text.size);
    out.closed = !written;
    if (!written && out.path)
        log_warn("the trace in %s stopped: %s; the program goes on", out.path, strerror(errno));
    out.text.size = 0;
    end_turn();
}

static bool begin_turn(void)
{
    if (!out.opened)
        open_output();
    if (!out.closed)
        take_turn();
    return !out.closed;
}

static void start_line(pid_t thread, const struct text *inputs)
{
    /* Once for each line: the program does not close descriptors during a call. */
    if (out.path && !file_is_claimed(out.fd, CLAIM_TRACE))
        out.fd = file_claim(open(out.path, O_WRONLY | O_APPEND | O_CLOEXEC), CLAIM_TRACE);
    if (out.turn->open_line)
        TEXT_LITERAL(&out.text, RENDER_UNFINISHED "\n");
    if (!out.turn->first_thread)
        out.turn->first_thread = (uint64_t)thread;
    if (own_rank >= 0)
        text_format(&out.text, "[rank %d] ", own_rank);
    if (out.turn->first_thread != (uint64_t)thread) {
        TEXT_LITERAL(&out.text, "[tid ");
        text_int(&out.text, thread);
        TEXT_LITERAL(&out.text, "] ");
    }
    text_add(&out.text, inputs->data, inputs->size);
}

uint64_t output_begin(pid_t thread, const struct text *inputs)
{
    if (!begin_turn())
        return 0;
    start_line(thread, inputs);
    /* A launcher merges its ranks' pipes, so there every write must be whole lines. */
    bool whole = own_rank >= 0 && !S_ISREG(out.file.st_mode);
    if (whole)
        TEXT_LITERAL(&out.text, RENDER_UNFINISHED "\n");
    uint64_t line = out.turn->open_line = whole ? 0 : out.pid << 32 | (uint32_t)++out.lines;
    flush();
    return line;
}

void output_end(pid_t thread, uint64_t line, const struct text *inputs, const struct text *rest)
{
    if (!begin_turn())
        return;
    if (!line || out.turn->open_line != line)
        start_line(thread, inputs);
    out.turn->open_line = 0;
    text_add(&out.text, rest->data, rest->size);
    flush();
}
