/* Taking turns at one file, pipe or terminal, among all threads of a user's processes on a node.
 *
 * No holder can keep the others out for good: not one that died, was stopped, or left by a jump
 * from a signal handler. Losing a turn can at worst garble a line. */
#pragma once

#include <stdatomic.h>
#include <sys/types.h>

#include "base/common.h"

struct turn {
    _Atomic uint32_t holder; /* a thread, or 0 */
    _Atomic uint32_t taken;  /* how often, so that those who wait see progress */
    /* For the holder. */
    uint64_t output;       /* which one this is about */
    uint64_t open_line;    /* the line that lacks its end, or 0; its process is the high half */
    uint64_t first_thread; /* whose lines need no prefix */
};

/* The turn for what `fd` leads to; NULL with errno if there can be none. For one thread at a time.
 */
struct turn *turn_find(int fd, pid_t thread);
/* A signal handler takes the turn over from the thread that it interrupted. */
void turn_take(struct turn *turn, int fd, pid_t thread);
void turn_end(struct turn *turn);
