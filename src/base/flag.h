/* A flag in shared memory, that one process raises and another waits for.
 *
 * It makes only system calls, so it also serves a child that runs in the host's memory. */
#pragma once

#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/common.h"

#define FLAG_FUNCTION static inline __attribute__((no_sanitize_address, no_sanitize_thread))

struct flag {
    atomic_int raised;
};

FLAG_FUNCTION void flag_raise(struct flag *flag)
{
    flag->raised = 1;
    syscall(SYS_futex, &flag->raised, FUTEX_WAKE, INT_MAX);
}

FLAG_FUNCTION void flag_await(struct flag *flag)
{
    while (!flag->raised)
        syscall(SYS_futex, &flag->raised, FUTEX_WAIT, 0, NULL);
}

/* Waits for less than a second, and perhaps not as long as asked. Returns whether it is raised. */
FLAG_FUNCTION bool flag_await_briefly(struct flag *flag, uint64_t ns)
{
    const long time[2] = {0, (long)ns};
    syscall(SYS_futex, &flag->raised, FUTEX_WAIT, 0, time);
    return flag->raised;
}
