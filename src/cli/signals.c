#include "cli/signals.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/common.h"

/* A scheduler signals a job's processes one by one, and timeout(1) its child and then its group. */
#define GRACE (50 * MILLISECOND)

static const int passed_on[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};
static volatile sig_atomic_t program, late_signal;
static pid_t witness;
static int line = -1; /* to the witness */

static bool take_pending(int signal)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal);
    return sigtimedwait(&one, NULL, &(struct timespec){0}) == signal;
}

/* Whoever picks processes by our name, as pkill does, must not get the witness too. */
static void drop_our_name(char **command)
{
    prctl(PR_SET_NAME, "signal-witness");
    memset(program_invocation_name, 0, (size_t)(command[0] - program_invocation_name));
}

static _Noreturn void bear_witness(int asker)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        close(fd);
    for (uint8_t signal; read(asker, &signal, 1) == 1;) {
        sleep_ns(GRACE);
        bool got_it = take_pending(signal);
        send(asker, &got_it, 1, MSG_NOSIGNAL);
    }
    _exit(EXIT_SUCCESS);
}

void signals_start_witness(char **command)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    witness = fork();
    if (witness == 0) {
        close(ends[0]);
        drop_our_name(command);
        bear_witness(ends[1]);
    }
    close(ends[1]);
    line = ends[0];
}

static bool went_to_all(int signal)
{
    bool got_it = false;
    return send(line, &(uint8_t){(uint8_t)signal}, 1, MSG_NOSIGNAL) == 1 &&
           read(line, &got_it, 1) == 1 && got_it;
}

static void pass_on(int signal, siginfo_t *info, void *context UNUSED)
{
    KEEP_ERRNO;
    if (!program) {
        late_signal = signal;
        return;
    }
    bool reached = went_to_all(signal) && getpgid(program) == getpgrp();
    bool is_about_us = info->si_pid == program || (signal == SIGXCPU && info->si_code == SI_KERNEL);
    if (reached)
        take_pending(signal);
    else if (!is_about_us)
        kill(program, signal);
}

void signals_pass_to(pid_t child)
{
    struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    program = child;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < LENGTH(passed_on); i++)
        sigaction(passed_on[i], &action, NULL);
}

void signals_stop(void)
{
    program = 0;
    if (witness > 0 && kill(witness, SIGKILL) == 0)
        waitpid(witness, NULL, 0);
    witness = 0;
}

int signals_late(void)
{
    return late_signal;
}
