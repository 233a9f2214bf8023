/* Other processes. */
#pragma once

#include <sys/types.h>

#include "base/keep.h"

bool process_exists(pid_t pid);
/* Whether it is stopped by a signal or a debugger. */
bool process_is_stopped(pid_t pid);
/* A number for our PID namespace, or 0 if there is no /proc to ask. */
uint32_t process_pid_space(void);
pid_t process_thread_id(void);
const char *process_host_name(void);
const char *signal_name(int signal); /* "SIGSEGV" */
/* With %p, %h and %r as this process, its host and that rank (0 for none), and %% as %. Kept. */
const char *process_expand_name(const char *pattern, int rank);
