#include "layers/text/output.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/process.h"
#include "base/stderr.h"
#include "format/render.h"
#include "layers/text/turn.h"

enum { LINE_ROOM = 1024 };
enum output_state { OUTPUT_UNOPENED, OUTPUT_OPEN, OUTPUT_FAILED };

static const char *file_pattern;
static int own_rank;
static struct lock lock = LOCK_FREE; /* for opening */

static struct {
    _Atomic enum output_state state;
    const char *path; /* NULL for stderr */
    bool is_regular, may_signal;
    uint64_t pid;
    struct turn *turn;
    /* For whoever has the turn. */
    _Atomic int fd;
    uint32_t lines;
} out;

static int open_file(void)
{
    const int flags = O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC;
    int fd = open(out.path, flags, 0600);
    if (fd < 0 && errno == ENOENT && folder_make(path_folder(out.path)))
        fd = open(out.path, flags, 0600);
    return file_claim(fd, CLAIM_TRACE);
}

static bool open_output(void)
{
    struct stat file;
    out.pid = (uint64_t)getpid();
    out.path = file_pattern ? process_expand_name(file_pattern, own_rank) : NULL;
    out.fd = out.path ? open_file() : stderr_fd();
    out.turn = out.fd >= 0 ? turn_find(out.fd, process_thread_id()) : NULL;
    out.is_regular = out.turn && fstat(out.fd, &file) == 0 && S_ISREG(file.st_mode);
    out.may_signal = !out.is_regular || file_size_limit() < INT64_MAX;
    out.state = out.turn ? OUTPUT_OPEN : OUTPUT_FAILED;
    return out.turn;
}

static void before_fork(void)
{
    lock_take(&lock);
}

static void in_parent(void)
{
    lock_drop(&lock);
}

/* The child opens its own output if it makes a call. */
static void in_child(void)
{
    KEEP_ERRNO;
    if (out.path && out.state == OUTPUT_OPEN && file_is_claimed(out.fd, CLAIM_TRACE))
        close(out.fd);
    out.state = OUTPUT_UNOPENED;
    lock_drop(&lock);
}

bool output_start(const char *pattern, int rank)
{
    file_pattern = pattern ? path_absolute(pattern) : NULL;
    own_rank = rank;
    if (!pattern)
        stderr_hold();
    if (open_output())
        return pthread_atfork(before_fork, in_parent, in_child) == 0;
    log_problem("cannot write the trace to %s: %s", out.path ? out.path : "stderr",
                strerror(errno));
    return false;
}

static bool is_open(void)
{
    if (UNLIKELY(out.state == OUTPUT_UNOPENED)) {
        lock_take(&lock);
        if (out.state == OUTPUT_UNOPENED)
            open_output();
        lock_drop(&lock);
    }
    return out.state == OUTPUT_OPEN;
}

/* Programs close descriptors that they do not own, and the number is then reused. */
static void check_descriptor(void)
{
    if (!out.path)
        out.fd = stderr_fd();
    else if (!file_is_claimed(out.fd, CLAIM_TRACE))
        out.fd = file_claim(open(out.path, O_WRONLY | O_APPEND | O_CLOEXEC), CLAIM_TRACE);
}

static void start_line(struct text *text, pid_t thread, const struct text *inputs)
{
    if (out.turn->open_line)
        TEXT_LITERAL(text, RENDER_UNFINISHED "\n");
    if (!out.turn->first_thread)
        out.turn->first_thread = (uint64_t)thread;
    if (own_rank >= 0)
        text_format(text, "[rank %d] ", own_rank);
    if (out.turn->first_thread != (uint64_t)thread) {
        TEXT_LITERAL(text, "[tid ");
        text_int(text, thread);
        TEXT_LITERAL(text, "] ");
    }
    text_add(text, inputs->data, inputs->size);
}

/* write is a cancellation point, and OpenCL calls are not. Returns the thread's own state. */
static int begin_writing(pid_t thread)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    turn_take(out.turn, out.fd, thread);
    return cancel_state;
}

static void end_writing(const struct text *text, int cancel_state)
{
    bool is_away = !out.path && out.fd < 0; /* The program may put its stderr back. */
    bool written = is_away || (out.may_signal ? file_write_harmlessly
                                              : file_write_all)(out.fd, text->data, text->size);
    if (!written && atomic_exchange(&out.state, OUTPUT_FAILED) == OUTPUT_OPEN && out.path)
        log_warn("the trace in %s stopped: %s; the program goes on", out.path, strerror(errno));
    turn_end(out.turn);
    pthread_setcancelstate(cancel_state, NULL);
}

uint64_t output_begin(pid_t thread, const struct text *inputs)
{
    if (!is_open())
        return 0;
    TEXT_ON_STACK(text, LINE_ROOM);
    int cancel_state = begin_writing(thread);
    check_descriptor();
    start_line(&text, thread, inputs);
    /* A launcher merges its ranks' pipes, so there every write must be whole lines. */
    bool whole = own_rank >= 0 && !out.is_regular;
    if (whole)
        TEXT_LITERAL(&text, RENDER_UNFINISHED "\n");
    uint64_t line = whole ? 0 : out.pid << 32 | ++out.lines;
    out.turn->open_line = line;
    end_writing(&text, cancel_state);
    return line;
}

void output_end(pid_t thread, uint64_t line, const struct text *inputs, const struct text *rest)
{
    if (!is_open())
        return;
    TEXT_ON_STACK(text, LINE_ROOM);
    int cancel_state = begin_writing(thread);
    bool is_fresh = !line || out.turn->open_line != line;
    /* Another thread may redirect stderr at any time. A file of ours is checked once a line. */
    if (is_fresh || !out.path)
        check_descriptor();
    if (is_fresh)
        start_line(&text, thread, inputs);
    out.turn->open_line = 0;
    text_add(&text, rest->data, rest->size);
    end_writing(&text, cancel_state);
}
