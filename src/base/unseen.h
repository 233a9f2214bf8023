/* Child processes that the host cannot notice: no SIGCHLD, nothing for wait() to find, no fork
 * handlers, and no descriptor opened in it or inherited from it. */
#pragma once

#include <sys/types.h>

#include "base/keep.h"

struct unseen;

/* Starts a program, and adds to `output` what it prints until it closes its stdout, up to 64 KiB.
 * It may then go on running until its stdin ends. NULL if nothing was started. */
struct unseen *unseen_start(const struct strings *arguments, const struct strings *environment,
                            struct text *output);
/* These two end its stdin, and the second waits until it is gone. They accept NULL. */
void unseen_release(struct unseen *unseen);
void unseen_finish(struct unseen *unseen);

/* Like fork. The copy has no signal handlers, and its exit runs no handler of the host's. A lock
 * that another thread held stays locked in it. Wait for it with __WALL. */
pid_t unseen_copy(void);
