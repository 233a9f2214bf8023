#include "base/stderr.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "base/file.h"

static bool noted;
static struct stat original; /* all zeros if descriptor 2 was closed */
static _Atomic int copy = -1;

static bool leads_there(int fd)
{
    struct stat file;
    return fd >= 0 && fstat(fd, &file) == 0 && file_is_same(&file, &original);
}

void stderr_note(void)
{
    noted = true;
    /* One that is closed on exec was not inherited: the program opened it. */
    if (fcntl(STDERR_FILENO, F_GETFD) != 0 || fstat(STDERR_FILENO, &original) != 0)
        original = (struct stat){0};
}

static void in_child(void)
{
    KEEP_ERRNO;
    if (leads_there(copy))
        close(copy);
    copy = -1;
}

void stderr_hold(void)
{
    static bool held;
    if (held || !leads_there(STDERR_FILENO))
        return;
    held = true;
    copy = file_move_high(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    if (S_ISFIFO(original.st_mode) || S_ISSOCK(original.st_mode))
        pthread_atfork(NULL, NULL, in_child);
}

int stderr_fd(void)
{
    int fd = copy;
    if (leads_there(fd))
        return fd;
    return !noted || leads_there(STDERR_FILENO) ? STDERR_FILENO : -1;
}
