#include "base/unseen.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/flag.h"
#include "base/status.h"

enum { STACK_SIZE = 64 << 10, OUTPUT_LIMIT = 64 << 10, EXEC_FAILED = 127 };

/* The children run in the host's memory, so they must keep out of sanitizers and interposed
 * functions: they only make system calls. This name of clone is not interposed. */
#define IN_CHILD __attribute__((no_sanitize_address, no_sanitize_thread))
int plain_clone(int (*run)(void *), void *stack, int flags, void *argument, ...) __asm__("__clone");

/* A shared mapping, as qemu and valgrind give the go-between a copy of all other memory. */
struct unseen {
    _Alignas(16) char program_stack[STACK_SIZE];
    _Alignas(16) char go_between_stack[STACK_SIZE];
    const struct strings *arguments, *environment;
    long descriptors;
    int input[2], output[2];
    pthread_t thread;
    struct flag answered, released;
    size_t size;
    char answer[OUTPUT_LIMIT];
};

/* All open descriptors are below this. Not close_range, which older seccomp lists forbid. */
static long descriptor_limit(void)
{
    TEXT(status);
    status_read("thread-self", &status);
    long room = (long)status_number(&status, "FDSize");
    return room ? room : sysconf(_SC_OPEN_MAX);
}

/* Leaves /dev/null on the three streams, and nothing else open. It will dump no core, and die
 * with the thread that made it. */
IN_CHILD static bool detach_from_host(long descriptors)
{
    static const uint64_t nothing[2];
    syscall(SYS_prlimit64, 0, RLIMIT_CORE, nothing, NULL);
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    for (long fd = 0; fd < descriptors; fd++)
        syscall(SYS_close, fd);
    bool opened = true;
    for (long fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        opened &= syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR) == fd;
    return opened;
}

IN_CHILD static int become_program(void *argument)
{
    const struct unseen *unseen = argument;
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    syscall(SYS_dup3, unseen->input[0], STDIN_FILENO, 0);
    syscall(SYS_dup3, unseen->output[1], STDOUT_FILENO, 0);
    syscall(SYS_execve, unseen->arguments->item[0], unseen->arguments->item,
            unseen->environment->item);
    return EXEC_FAILED;
}

IN_CHILD static void collect_answer(struct unseen *unseen)
{
    syscall(SYS_close, unseen->output[1]);
    for (long got; (got = syscall(SYS_read, unseen->output[0], unseen->answer + unseen->size,
                                  OUTPUT_LIMIT - unseen->size)) > 0;)
        unseen->size += (size_t)got;
    syscall(SYS_close, unseen->output[0]);
}

/* exec turns any child into one that signals its parent and that wait() finds. This go-between
 * never execs, so it stays invisible, and the program is its child rather than the host's. The
 * pipes are its own, so a child that the host forks meanwhile cannot hold them open. */
IN_CHILD static int go_between(void *argument)
{
    struct unseen *unseen = argument;
    if (!detach_from_host(unseen->descriptors) ||
        syscall(SYS_pipe2, unseen->input, O_CLOEXEC) != 0 ||
        syscall(SYS_pipe2, unseen->output, O_CLOEXEC) != 0)
        return EXIT_FAILURE;
    int pid = plain_clone(become_program, unseen->program_stack + STACK_SIZE,
                          CLONE_VM | CLONE_VFORK | SIGCHLD, unseen);
    if (pid < 0)
        return EXIT_FAILURE;
    collect_answer(unseen);
    flag_raise(&unseen->answered);
    /* Under valgrind no thread of the host runs until we end, so the program must end first. */
    while (!flag_await_briefly(&unseen->released, 10 * MILLISECOND))
        if (syscall(SYS_wait4, pid, NULL, WNOHANG, NULL) != 0)
            return EXIT_SUCCESS;
    syscall(SYS_close, unseen->input[1]);
    syscall(SYS_wait4, pid, NULL, 0, NULL);
    return EXIT_SUCCESS;
}

/* CLONE_VFORK suspends a thread until the go-between ends. This one is ours, so the host's
 * threads go on taking signals. */
static void *wait_out(void *argument)
{
    struct unseen *unseen = argument;
    char *stack = unseen->go_between_stack + STACK_SIZE;
    int pid = plain_clone(go_between, stack, CLONE_VM | CLONE_VFORK, unseen);
    if (pid < 0 && errno == EINVAL) /* qemu-user has only children that signal their end. */
        pid = plain_clone(go_between, stack, CLONE_VM | CLONE_VFORK | SIGCHLD, unseen);
    if (pid > 0)
        waitpid(pid, NULL, __WALL);
    flag_raise(&unseen->answered);
    return NULL;
}

static sigset_t block_signals(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    return before;
}

struct unseen *unseen_start(const struct strings *arguments, const struct strings *environment,
                            struct text *output)
{
    struct unseen *unseen =
        mmap(NULL, sizeof *unseen, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (unseen == MAP_FAILED)
        return NULL;
    unseen->arguments = arguments;
    unseen->environment = environment;
    unseen->descriptors = descriptor_limit();
    sigset_t before = block_signals();
    bool created = arguments->count && pthread_create(&unseen->thread, NULL, wait_out, unseen) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!created) {
        munmap(unseen, sizeof *unseen);
        return NULL;
    }
    flag_await(&unseen->answered);
    text_add(output, unseen->answer, unseen->size);
    return unseen;
}

void unseen_release(struct unseen *unseen)
{
    if (unseen)
        flag_raise(&unseen->released);
}

void unseen_finish(struct unseen *unseen)
{
    if (!unseen)
        return;
    unseen_release(unseen);
    pthread_join(unseen->thread, NULL);
    munmap(unseen, sizeof *unseen);
}

static void leave_at_once(int status, void *unused UNUSED)
{
    syscall(SYS_exit_group, status);
}

pid_t unseen_copy(void)
{
    static const uint64_t default_action[4]; /* in the kernel's layout, on any processor */
    long descriptors = descriptor_limit();
    sigset_t before = block_signals();
    long pid = syscall(SYS_clone, 0, 0, 0, 0, 0);
    if (pid < 0 && errno == EINVAL)
        pid = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (pid == 0) {
        for (int signal = 1; signal < __SIGRTMIN; signal++)
            syscall(SYS_rt_sigaction, signal, default_action, NULL, sizeof(uint64_t));
        if (!detach_from_host(descriptors) || on_exit(leave_at_once, NULL) != 0)
            leave_at_once(EXIT_FAILURE, NULL);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return (pid_t)pid;
}
