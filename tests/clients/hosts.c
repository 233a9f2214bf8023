/* Hosts that re-enter the library, jump out of it, or take things away from it. */
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "scene.h"

static struct rig rig;
static sigjmp_buf back;

static void set_argument(void)
{
    OK(clSetKernelArg(rig.kernel, 1, sizeof(cl_mem), &rig.in));
}

static void release_all(void)
{
    rig_release(&rig);
}

static void exit_now(int signal UNUSED)
{
    exit(EXIT_SUCCESS); // NOLINT(bugprone-signal-handler,cert-sig30-c): as many programs do
}

/* After so many microseconds of calls. */
SCENE(exit_in_handler)
{
    rig = rig_on(0);
    atexit(release_all);
    signal(SIGALRM, exit_now);
    ualarm((useconds_t)scene_number, 0);
    for (;;)
        set_argument();
}

static volatile sig_atomic_t handled;

static void flush_in_handler(int signal UNUSED)
{
    clFlush(rig.queue); // NOLINT(bugprone-signal-handler,cert-sig30-c): the mock bears it
    handled++;
}

/* Prints how many calls the program and its handler have made. */
SCENE(calls_in_handler)
{
    unsigned long calls = 0;
    rig = rig_on(0);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = flush_in_handler}, NULL);
    for (ualarm(200, 200); (unsigned long)handled < scene_number; calls++)
        OK(clFinish(rig.queue));
    signal(SIGALRM, SIG_IGN);
    printf("%lu\n%d\n", calls, handled);
}

static void jump_back(int signal UNUSED)
{
    siglongjmp(back, 1);
}

SCENE(jump_from_handler)
{
    static unsigned long jumps;
    rig = rig_on(0);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = jump_back}, NULL);
    if (sigsetjmp(back, 1))
        jumps++;
    if (jumps < scene_number)
        for (ualarm(100, 0);;)
            set_argument();
    for (int i = 0; i < 1000; i++)
        OK(clFlush(rig.queue));
}

static void leave_build(cl_program program UNUSED, void *unused UNUSED)
{
    siglongjmp(back, 1);
}

/* PoCL calls back inside clBuildProgram. It refuses these options at once. */
SCENE(jump_from_callback)
{
    rig = rig_on(0);
    for (volatile unsigned long i = 0; i < scene_number; i++)
        if (!sigsetjmp(back, 0))
            clBuildProgram(rig_program(&rig, "kernel void k() {}"), 0, NULL, "--no", leave_build,
                           NULL);
    for (int i = 0; i < 1000; i++)
        OK(clFlush(rig.queue));
}

SCENE(sleep)
{
    sleep_ns(scene_number * MILLISECOND);
}

/* Calls that sandboxes commonly kill for, and that other loaders do not make. */
SCENE(sandbox)
{
    static const unsigned forbidden[] = {SYS_adjtimex,         SYS_clock_adjtime,  SYS_memfd_create,
                                         SYS_process_vm_readv, SYS_execve,         SYS_ptrace,
                                         SYS_socketpair,       SYS_perf_event_open};
    struct sock_filter filter[2 * LENGTH(forbidden) + 2] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0)};
    struct sock_filter *at = filter + 1;
    for (size_t i = 0; i < LENGTH(forbidden); i++) {
        *at++ = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, forbidden[i], 0, 1);
        *at++ = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS);
    }
    *at = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                  &(struct sock_fprog){LENGTH(filter), filter}) == 0);
}

SCENE(reuse_stderr)
{
    close(STDERR_FILENO);
    REQUIRE(open("data", O_WRONLY | O_CREAT | O_TRUNC, 0600) == STDERR_FILENO);
    REQUIRE(write(STDERR_FILENO, "DATA\n", 5) == 5);
}

static void count_signal(int signal UNUSED)
{
    handled++;
}

/* Prints how often SIGTERM came, a while after the first. */
SCENE(count_signals)
{
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = count_signal}, NULL);
    puts("waiting");
    while (!handled)
        sleep_ns(MILLISECOND);
    for (int i = 0; i < 400; i++)
        sleep_ns(MILLISECOND);
    printf("%d\n", handled);
}

SCENE(own_group)
{
    REQUIRE(setpgid(0, 0) == 0);
}

enum { CROWD = 400 };
static pthread_barrier_t all_done;

static void *call_and_stay(void *unused)
{
    for (unsigned long i = 0; i < scene_number; i++)
        set_argument();
    pthread_barrier_wait(&all_done);
    return unused;
}

/* Prints the peak of memory in MiB. */
SCENE(crowd)
{
    pthread_t threads[CROWD];
    pthread_attr_t small;
    struct rusage use;
    rig = rig_on(0);
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    pthread_barrier_init(&all_done, NULL, CROWD);
    for (size_t i = 0; i < CROWD; i++)
        REQUIRE(pthread_create(&threads[i], &small, call_and_stay, NULL) == 0);
    for (size_t i = 0; i < CROWD; i++)
        pthread_join(threads[i], NULL);
    getrusage(RUSAGE_SELF, &use);
    printf("%ld\n", use.ru_maxrss >> 10);
    rig_release(&rig);
}
