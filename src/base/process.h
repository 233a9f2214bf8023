/* Other processes. */
#pragma once

#include <sys/types.h>

#include "base/keep.h"

/* Runs a program and collects its stdout, unseen by the host: no SIGCHLD, nothing for wait() to
 * find, no fork handlers, no inherited descriptors. False if it could not be started. */
bool process_run_unseen(const struct strings *arguments, const struct strings *environment,
                        struct text *output);
bool process_exists(pid_t pid);
pid_t process_thread_id(void);
const char *process_host_name(void);
const char *signal_name(int signal); /* "SIGSEGV" */
