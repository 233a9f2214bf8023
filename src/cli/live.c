#include "cli/live.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "cli/launch.h"
#include "config/environment.h"

static const int passed_on[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};
static volatile sig_atomic_t child;
static const char *folder;

/* What the terminal sends reaches the program by itself. */
static void pass_on(int signal, siginfo_t *info, void *context UNUSED)
{
    int error = errno;
    if (child && info->si_code != SI_KERNEL && info->si_pid != child)
        kill(child, signal);
    errno = error;
}

static void interrupt_pause(int signal UNUSED)
{
}

static void remove_folder(void)
{
    struct strings files = {0};
    folder_list(folder, "", &files);
    for (size_t i = 0; i < files.count; i++)
        unlink(files.item[i]);
    rmdir(folder);
}

void live_prepare(struct live *live, const char *program)
{
    static char name[PATH_MAX];
    const char *parent = env_state_folder();
    launch_prepare(program);
    snprintf(name, sizeof name, "%s/oclmux-live-XXXXXX", parent ? parent : "/tmp");
    /* The lock is how the program knows that we are still reading. */
    int lock = mkdtemp(name) ? open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (lock < 0 || flock(lock, LOCK_EX) != 0)
        cli_fail(EXIT_FAILURE, "cannot make %s: %s; set TMPDIR to a local folder", name,
                 strerror(errno));
    *live = (struct live){.recording = {.folder = folder = name, .merged = true, .live = true}};
    atexit(remove_folder);
    setenv("OCL_RECORD", folder, 1);
    setenv("OCL_RECORD_CALLS", "all", 1);
    setenv(ENV_LIVE, "1", 1);
    recording_open(&live->recording);
}

void live_start(struct live *live, char **command)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    void (*on_child)(int) = signal(SIGCHLD, interrupt_pause);
    if ((child = live->child = fork()) < 0)
        cli_fail(EXIT_FAILURE, "cannot run %s: %s", command[0], strerror(errno));
    if (!child) {
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &before, NULL);
        launch_exec(command);
    }
    for (size_t i = 0; i < LENGTH(passed_on); i++)
        sigaction(passed_on[i],
                  &(struct sigaction){.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART},
                  NULL);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

bool live_round(struct live *live)
{
    if (live->over)
        return false;
    /* Reading right behind the writer would fight it for the same cache lines. */
    uint64_t events = live->recording.events - live->events_before;
    live->pause = events > 10000 ? 0 : SMALLER(live->pause + MILLISECOND, 10 * MILLISECOND);
    live->events_before = live->recording.events;
    if (!(live->over = waitpid(live->child, &live->status, WNOHANG) != 0) && live->pause) {
        sleep_ns(live->pause);
        live->over = waitpid(live->child, &live->status, WNOHANG) != 0;
    }
    if (live->over)
        child = 0;
    recording_refresh(&live->recording, live->over);
    return true;
}

const char *live_death(const struct live *live, const struct process *process)
{
    bool killed = live->over && WIFSIGNALED(live->status) && process->who.pid == live->child;
    return killed ? keep_format("was killed by %s", signal_name(WTERMSIG(live->status))) : NULL;
}

static const char *why_no_call(const char *program)
{
    const char *file = launch_find(program);
    struct stat is;
    if (file && stat(file, &is) == 0 && is.st_mode & (S_ISUID | S_ISGID))
        return "it is setuid or setgid, so it ignores LD_PRELOAD";
    return "it may not use OpenCL or have it turned off, have a loader linked in statically, or "
           "start the real program with an empty environment";
}

static bool has_started(const struct live *live, const char *program)
{
    return !WIFEXITED(live->status) || WEXITSTATUS(live->status) < 126 || launch_find(program);
}

const char *live_no_call_text(const struct live *live, const char *program)
{
    return keep_format("no OpenCL call was seen from %s: %s", program,
                       has_started(live, program) ? why_no_call(program) : "it did not start");
}

void live_say_unseen(const struct live *live, const char *program)
{
    const struct strings *notes = &live->recording.notes;
    for (size_t i = 0; i < notes->count; i++)
        cli_say("%s", notes->item[i]);
    if (!live->recording.processes.count && !notes->count && has_started(live, program))
        cli_say("%s", live_no_call_text(live, program));
}

void live_finish(struct live *live)
{
    recording_close(&live->recording);
    remove_folder();
}

int live_pass_status(const struct live *live)
{
    if (!WIFSIGNALED(live->status))
        return WEXITSTATUS(live->status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(WTERMSIG(live->status), SIG_DFL);
    raise(WTERMSIG(live->status));
    return 128 + WTERMSIG(live->status);
}
