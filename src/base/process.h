/* Other processes. */
#pragma once

#include <sys/types.h>

#include "base/keep.h"

bool process_exists(pid_t pid);
pid_t process_thread_id(void);
const char *process_host_name(void);
const char *signal_name(int signal); /* "SIGSEGV" */
