#include "base/process.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/status.h"

bool process_exists(pid_t pid)
{
    return pid > 0 && (kill(pid, 0) == 0 || errno != ESRCH);
}

bool process_is_stopped(pid_t pid)
{
    TEXT(name);
    TEXT(status);
    text_int(&name, pid);
    return status_read(text_get(&name), &status) && strcasestr(text_get(&status), "\nState:\tt");
}

uint32_t process_pid_space(void)
{
    struct stat space;
    return stat("/proc/self/ns/pid", &space) == 0 ? (uint32_t)space.st_ino : 0;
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

const char *process_expand_name(const char *pattern, int rank)
{
    TEXT(path);
    for (const char *at = pattern; *at; at++) {
        int code = at[0] == '%' && at[1] && strchr("phr%", at[1]) ? *++at : 0;
        if (code == 'p' || code == 'r')
            text_int(&path, code == 'p' ? getpid() : LARGER(rank, 0));
        else if (code == 'h')
            text_str(&path, process_host_name());
        else
            text_char(&path, *at);
    }
    return keep_text(&path);
}
