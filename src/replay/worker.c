#include "replay/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/must.h"
#include "base/process.h"
#include "config/environment.h"
#include "replay/memory.h"

enum { SLICE_MS = 5, REPLY_LIMIT = 1 << 20, LOG_LIMIT = 16 << 20, PROGRAMS_LIMIT = 512 };
enum { LAUNCH_SECONDS = 60, SLOW_SECONDS = 600 };

static struct run ended(enum run_end end, const char *format, ...) PRINTF(2);
static struct run ended(enum run_end end, const char *format, ...)
{
    struct run run = {.end = end};
    va_list args;
    va_start(args, format);
    vsnprintf(run.reason, sizeof run.reason, format, args);
    va_end(args);
    return run;
}

bool worker_simulates(const struct worker *worker)
{
    return worker->platform && strcmp(worker->platform, "Oclgrind") == 0;
}

static uint64_t patience_for(const struct worker *worker, bool building)
{
    uint64_t slow = SLOW_SECONDS * SECOND;
    if (building)
        return LARGER(worker->patience, slow);
    if (worker->patience)
        return worker->patience;
    return worker_simulates(worker) ? slow : LAUNCH_SECONDS * SECOND;
}

/* False once nothing can come any more. */
static bool read_log(struct worker *worker)
{
    char piece[1 << 16];
    ssize_t size = read(worker->errors, piece, sizeof piece);
    if (size > 0 && worker->log.size < LOG_LIMIT)
        text_add(&worker->log, piece, (size_t)size);
    return size > 0;
}

static void drain_log(struct worker *worker)
{
    while (read_log(worker) && worker->log.size < LOG_LIMIT)
        continue;
}

/* Time is counted by the slice, so that a stop by ^Z or a suspended machine is no hang. */
static bool await(struct worker *worker, short event, uint64_t patience)
{
    struct pollfd files[] = {{worker->socket, event, 0}, {worker->errors, POLLIN, 0}};
    for (uint64_t waited = 0; waited < patience;) {
        uint64_t began = now_ns();
        int ready = poll(files, LENGTH(files), SLICE_MS);
        uint64_t took = now_ns() - began;
        waited += SMALLER(took, SLICE_MS * MILLISECOND);
        if (ready > 0 && files[1].revents && !read_log(worker))
            files[1].fd = -1;
        if (ready > 0 && files[0].revents)
            return true;
        if (worker->waiting)
            worker->waiting();
    }
    return false;
}

static enum run_end put(struct worker *worker, const void *data, size_t size, uint64_t patience)
{
    for (const char *at = data; size;) {
        ssize_t done = send(worker->socket, at, size, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (done < 0 && errno != EAGAIN && errno != EINTR)
            return RUN_CRASHED;
        if (done < 0 && !await(worker, POLLOUT, patience))
            return RUN_HUNG;
        at += LARGER(done, 0);
        size -= (size_t)LARGER(done, 0);
    }
    return RUN_DONE;
}

static enum run_end get(struct worker *worker, void *data, size_t size, uint64_t patience)
{
    for (char *at = data; size;) {
        ssize_t done = recv(worker->socket, at, size, MSG_DONTWAIT);
        if (!done || (done < 0 && errno != EAGAIN && errno != EINTR))
            return RUN_CRASHED;
        if (done < 0 && !await(worker, POLLIN, patience))
            return RUN_HUNG;
        at += LARGER(done, 0);
        size -= (size_t)LARGER(done, 0);
    }
    return RUN_DONE;
}

static void rename_to(const char **name, const char *text)
{
    if (*text && (!*name || strcmp(*name, text) != 0))
        *name = keep_string(text);
}

/* RUN_DONE if the worker reached the step that was expected. */
static struct run hear(struct worker *worker, enum job_step expected, uint64_t patience)
{
    struct message message = {.reading = true};
    struct reply reply = {0};
    size_t size = 0;
    struct run run = {.end = get(worker, &size, sizeof size, patience)};
    if (run.end != RUN_DONE)
        return run;
    if (size > REPLY_LIMIT)
        return (struct run){.end = RUN_CRASHED};
    must(text_reserve(&message.bytes, size));
    message.bytes.size = size;
    run.end = get(worker, message.bytes.data, size, patience);
    if (run.end == RUN_DONE) {
        message_reply(&message, &reply);
        rename_to(&worker->device, reply.device);
        rename_to(&worker->platform, reply.platform);
        if (reply.step != expected)
            run = ended(reply.step == STEP_REFUSED ? RUN_REFUSED : RUN_FAILED, "%s", reply.reason);
    }
    message_free(&message);
    return run;
}

/* Returns its status, as from waitpid. */
static int end_process(struct worker *worker)
{
    int status = 0;
    kill(worker->pid, SIGKILL);
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    drain_log(worker);
    close(worker->socket);
    close(worker->errors);
    folder_remove(worker->folder);
    map_free(&worker->programs);
    worker->pid = 0;
    worker->launches = 0;
    return status;
}

static const char *last_words(struct worker *worker)
{
    text_get(&worker->log);
    const char *all = worker->log.size ? text_trim(worker->log.data) : "";
    const char *line = strrchr(all, '\n');
    worker->log.size = worker->log.size ? strlen(worker->log.data) : 0;
    return line ? line + 1 : all;
}

/* Ends a process that is of no more use, and puts its end in words. */
static struct run conclude(struct worker *worker, struct run run, bool building)
{
    if (run.end == RUN_DONE || run.end == RUN_REFUSED) {
        drain_log(worker);
        return run;
    }
    int status = end_process(worker);
    const char *words = worker_simulates(worker) ? "" : last_words(worker);
    const char *joint = *words ? " after saying: " : "";
    if (run.end == RUN_HUNG)
        run = ended(RUN_HUNG, "it was not done after %g s",
                    (double)patience_for(worker, building) / (double)SECOND);
    else if (run.end == RUN_CRASHED && WIFSIGNALED(status))
        run = ended(RUN_CRASHED, "the process was killed by %s%s%s", signal_name(WTERMSIG(status)),
                    joint, words);
    else if (run.end == RUN_CRASHED)
        run = ended(RUN_CRASHED, "the process ended with status %d%s%s", WEXITSTATUS(status), joint,
                    words);
    run.building = building;
    return run;
}

static _Noreturn void become_worker(const struct worker *worker, int socket, int errors)
{
    const char *program = path_join(path_folder(worker->library), "oclmux/worker");
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    int moved = fcntl(socket, F_DUPFD_CLOEXEC, WORKER_SOCKET + 1);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* A ^C is for the program, which may go on for a while; it must not look like a crash. */
    setpgid(0, 0);
    dup2(errors, STDERR_FILENO);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    dup2(moved, WORKER_SOCKET);
    execl(program, program, worker->library, worker->what, worker->folder, (char *)NULL);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", program, strerror(errno));
    _exit(EXIT_FAILURE);
}

static bool spawn(struct worker *worker)
{
    int sockets[2];
    int pipes[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return false;
    FD(socket) = sockets[1];
    if (pipe2(pipes, O_CLOEXEC) != 0) {
        close(sockets[0]);
        return false;
    }
    FD(errors) = pipes[1];
    worker->socket = sockets[0];
    worker->errors = pipes[0];
    fcntl(worker->errors, F_SETFL, O_NONBLOCK);
    pid_t pid = fork();
    if (!pid)
        become_worker(worker, socket, errors);
    if (pid < 0) {
        close(worker->socket);
        close(worker->errors);
        return false;
    }
    worker->pid = pid;
    return true;
}

struct run worker_start(struct worker *worker)
{
    static unsigned started;
    if (worker->pid)
        return (struct run){.end = RUN_DONE};
    const char *parent = env_state_folder();
    worker->folder =
        keep_format("%s/oclmux-headers-%d-%u", parent ? parent : "/tmp", getpid(), started++);
    worker->log.size = 0;
    if (!spawn(worker))
        return ended(RUN_REFUSED, "cannot start a process: %s", strerror(errno));
    struct run run = conclude(worker, hear(worker, STEP_READY, patience_for(worker, true)), true);
    if (run.end == RUN_REFUSED)
        end_process(worker);
    return run;
}

static enum run_end send_job(struct worker *worker, struct job job, const uint8_t *input)
{
    struct message message = {0};
    uint64_t patience = patience_for(worker, true);
    if (map_get(&worker->programs, job_program_key(&job)) != MAP_NONE)
        job.program.units.count = 0;
    message_job(&message, &job);
    must(!message.bytes.failed);
    enum run_end end = put(worker, &message.bytes.size, sizeof message.bytes.size, patience);
    if (end == RUN_DONE)
        end = put(worker, message.bytes.data, message.bytes.size, patience);
    if (end == RUN_DONE)
        end = put(worker, input, memory_size(&job.launch), patience);
    message_free(&message);
    return end;
}

static struct run attempt(struct worker *worker, const struct job *job, const uint8_t *input,
                          uint8_t *output)
{
    struct run run = worker_start(worker);
    if (run.end != RUN_DONE)
        return run;
    worker->log.size = 0;
    worker->launches++;
    run.end = send_job(worker, *job, input);
    if (run.end == RUN_DONE)
        run = hear(worker, STEP_BUILT, patience_for(worker, true));
    if (run.end != RUN_DONE)
        return conclude(worker, run, true);
    must(map_put(&worker->programs, job_program_key(job), 0));
    run = hear(worker, STEP_DONE, patience_for(worker, false));
    if (run.end == RUN_DONE)
        run.end = get(worker, output, memory_size(&job->launch), patience_for(worker, false));
    return conclude(worker, run, false);
}

struct run worker_run(struct worker *worker, const struct job *job, const uint8_t *input,
                      uint8_t *output)
{
    if (worker->programs.count >= PROGRAMS_LIMIT)
        end_process(worker);
    bool is_used = worker->launches;
    struct run run = attempt(worker, job, input, output);
    /* On a CPU, an earlier kernel may have damaged the process. */
    if (is_used && (run.end == RUN_CRASHED || run.end == RUN_FAILED))
        run = attempt(worker, job, input, output);
    return run;
}

void worker_stop(struct worker *worker)
{
    if (worker->pid)
        end_process(worker);
    text_free(&worker->log);
}
