#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

enum { STACK_SIZE = 64 << 10, CLOSE_RANGE = 436 };

/* The children run in the host's memory, so they must keep out of sanitizers and interposed
 * functions: they only make system calls. This name of clone is not interposed. */
#define IN_CHILD __attribute__((no_sanitize_address, no_sanitize_thread))
int plain_clone(int (*run)(void *), void *stack, int flags, void *argument, ...) __asm__("__clone");

struct launch {
    const struct strings *arguments, *environment;
    int output, null;
    long descriptors;
    char *stacks;
};

IN_CHILD static int become_program(void *argument)
{
    const struct launch *launch = argument;
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    syscall(SYS_execve, launch->arguments->item[0], launch->arguments->item,
            launch->environment->item);
    return 127;
}

/* exec turns any child into one that signals its parent and that wait() finds. This go-between
 * never execs, so it stays invisible, and the program is its child rather than the host's. */
IN_CHILD static int go_between(void *argument)
{
    struct launch *launch = argument;
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    syscall(SYS_dup3, launch->null, STDIN_FILENO, 0);
    syscall(SYS_dup3, launch->output, STDOUT_FILENO, 0);
    syscall(SYS_dup3, launch->null, STDERR_FILENO, 0);
    if (syscall(CLOSE_RANGE, 3, ~0U, 0) != 0)
        for (long fd = 3; fd < launch->descriptors; fd++)
            syscall(SYS_close, fd);
    int pid = plain_clone(become_program, launch->stacks + STACK_SIZE,
                          CLONE_VM | CLONE_VFORK | SIGCHLD, launch);
    if (pid > 0)
        syscall(SYS_wait4, pid, NULL, 0, NULL);
    return 0;
}

/* CLONE_VFORK suspends a thread until the go-between ends. This one is ours, so the host's
 * threads go on taking signals. */
static void *wait_out(void *argument)
{
    struct launch *launch = argument;
    char *stack = launch->stacks + 2 * (size_t)STACK_SIZE;
    int pid = plain_clone(go_between, stack, CLONE_VM | CLONE_VFORK, launch);
    if (pid < 0 && errno == EINVAL) /* qemu-user has only children that signal their end. */
        pid = plain_clone(go_between, stack, CLONE_VM | CLONE_VFORK | SIGCHLD, launch);
    if (pid > 0)
        waitpid(pid, NULL, __WALL);
    return pid > 0 ? launch : NULL;
}

static bool run(struct launch *launch)
{
    sigset_t all;
    sigset_t before;
    pthread_t thread;
    void *started = NULL;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool created = pthread_create(&thread, NULL, wait_out, launch) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (created)
        pthread_join(thread, &started);
    return started;
}

bool process_run_unseen(const struct strings *arguments, const struct strings *environment,
                        struct text *output)
{
    FD(null) = file_move_high(open("/dev/null", O_RDWR | O_CLOEXEC));
    FD(result) = file_move_high(memfd_create("oclmux", MFD_CLOEXEC));
    char *stacks = malloc(2 * (size_t)STACK_SIZE);
    struct launch launch = {arguments, environment, result, null, sysconf(_SC_OPEN_MAX), stacks};
    bool started = null >= 0 && result >= 0 && stacks && arguments->count && run(&launch);
    free(stacks);
    return started && lseek(result, 0, SEEK_SET) == 0 && file_read_fd(result, STACK_SIZE, output);
}

bool process_exists(pid_t pid)
{
    return pid > 0 && (kill(pid, 0) == 0 || errno != ESRCH);
}

pid_t process_thread_id(void)
{
    return (pid_t)syscall(SYS_gettid);
}

const char *process_host_name(void)
{
    struct utsname system;
    return uname(&system) == 0 ? keep_string(system.nodename) : "";
}

const char *signal_name(int signal)
{
#define NAME(signal) [signal] = #signal
    static const char names[][10] = {
        NAME(SIGHUP),  NAME(SIGINT),  NAME(SIGQUIT), NAME(SIGILL),  NAME(SIGTRAP), NAME(SIGABRT),
        NAME(SIGBUS),  NAME(SIGFPE),  NAME(SIGKILL), NAME(SIGUSR1), NAME(SIGSEGV), NAME(SIGUSR2),
        NAME(SIGPIPE), NAME(SIGALRM), NAME(SIGTERM), NAME(SIGXCPU), NAME(SIGXFSZ), NAME(SIGSYS),
    };
    return (size_t)signal < LENGTH(names) && *names[signal] ? names[signal]
                                                            : keep_format("signal %d", signal);
}
