/* The trial's helper program: it answers a request (request.h) with the best plan. */
#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "trial/request.h"
#include "trial/search.h"
#include "trial/stay.h"

#define NEXT(name) API_FUNCTION(__typeof__(&(name)), dlsym(RTLD_NEXT, #name))

/* The trial's own tasks count against the user's limit, so a driver may be refused a thread here
 * that it will get in the program. Drivers reach these two in place of the C library's. */
EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    static _Atomic(__typeof__(&pthread_create)) next;
    if (!next)
        next = NEXT(pthread_create);
    int error = next(thread, attributes, run, argument);
    if (error == EAGAIN)
        attempt_note_shortage();
    return error;
}

EXPORT pid_t fork(void)
{
    static _Atomic(__typeof__(&fork)) next;
    if (!next)
        next = NEXT(fork);
    pid_t child = next();
    if (child < 0)
        attempt_note_shortage();
    return child;
}

/* Our stderr is /dev/null. The other two streams are for the library alone. */
static pid_t split(void)
{
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(STDERR_FILENO, STDIN_FILENO);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    return child;
}

/* Not for ever, in case the program waits for something that our drivers hold. */
static void await_dismissal(uint64_t took_ns)
{
    const struct timespec patience = timespec_of(SECOND + 4 * took_ns);
    ppoll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, &patience, NULL);
}

int main(int count, char **arguments)
{
    static struct request request;
    static struct search search;
    static struct answer answer;
    if (!request_parse(&request, (size_t)count, arguments)) {
        fputs("This is oclmux's helper for trial loads. Try `oclmux doctor`.\n", stderr);
        return 2;
    }
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    /* Drivers that link to libOpenCL get the library that they will get in the program. */
    dlopen(request.library, RTLD_LAZY | RTLD_GLOBAL);
    search.attempt = (struct attempt){request.drivers, request.needs, split};
    bool found = search_best_plan(&search, &request.plan);
    answer = (struct answer){!search.can_stay, request.plan};
    bool answered = found && file_write_all(STDOUT_FILENO, &answer, sizeof answer);
    close(STDOUT_FILENO);
    if (answered && search.can_stay && stay_is_useful(&search.attempt, &request.plan))
        await_dismissal(search.took_ns);
    attempt_end(&search.attempt);
    _exit(answered ? EXIT_SUCCESS : EXIT_FAILURE);
}
