/* Whether a system call may kill this process.
 *
 * A seccomp filter cannot be read, only counted. One that the parent has too, as in a container,
 * has let a process be started, and so allows ordinary calls. One that is this process's own may
 * allow no more than other loaders need: reading files and folders, and dlopen. */
#pragma once

#include "base/common.h"

/* As of the last look; the first call looks. Also true if there is no /proc to ask. */
bool sandbox_is_strict(void);
/* Looks again, as a program may enter its sandbox at any time. */
bool sandbox_is_strict_now(void);
/* Whether there is or may be any filter, also one that allows ordinary calls. */
bool sandbox_has_filter(void);
