#include "cli/child.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/launch.h"
#include "cli/signals.h"

static void interrupt_pause(int signal UNUSED)
{
}

/* By this lock the program knows that we are still reading. */
static void lock_folder(const char *folder)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0 || flock(lock, LOCK_EX) != 0)
        cli_fail(EXIT_FAILURE, "cannot lock %s: %s; set TMPDIR to a local folder", folder,
                 strerror(errno));
}

pid_t child_start(char **command, const char *folder)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    signals_start_witness(command);
    if (folder)
        lock_folder(folder);
    void (*on_child)(int) = signal(SIGCHLD, interrupt_pause);
    pid_t child = fork();
    if (child < 0)
        cli_fail(EXIT_FAILURE, "cannot run %s: %s", command[0], strerror(errno));
    if (!child) {
        if (!folder)
            prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &before, NULL);
        launch_exec(command);
    }
    signals_pass_to(child);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return child;
}

/* Under ThreadSanitizer, a plain waitpid would hold back the signals that are to be passed on. */
int child_wait(pid_t child)
{
    int status = 0;
    sigset_t others;
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGCHLD);
    sigprocmask(SIG_BLOCK, &ending, &others);
    sigdelset(&others, SIGCHLD);
    while (waitpid(child, &status, WNOHANG) == 0)
        sigsuspend(&others);
    return status;
}

static const char *why_no_call(const char *program)
{
    const char *file = launch_find(program);
    struct stat is;
    if (file && stat(file, &is) == 0 && is.st_mode & (S_ISUID | S_ISGID))
        return "it is setuid or setgid, so it ignores LD_PRELOAD";
    return "it may not use OpenCL or have it turned off, have a loader of its own that takes no "
           "layers, or start the real program with an empty environment";
}

bool child_has_started(const char *program, int status)
{
    return !WIFEXITED(status) || WEXITSTATUS(status) < 126 || launch_find(program);
}

const char *child_no_call_text(const char *program, int status)
{
    return keep_format("no OpenCL call was seen from %s: %s", program,
                       child_has_started(program, status) ? why_no_call(program)
                                                          : "it did not start");
}

int child_end_by(int number)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(number, SIG_DFL);
    raise(number);
    return 128 + number;
}

int child_pass_status(int status)
{
    return WIFSIGNALED(status) ? child_end_by(WTERMSIG(status)) : WEXITSTATUS(status);
}
