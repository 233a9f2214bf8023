/* The remembered result of a trial load: one file for each set of drivers on a node.
 *
 * It holds a plan, and a mark for each process that is loading by that plan. A mark whose process
 * has died or stalled calls for a new trial. Without a usable file, all of this does nothing.
 */
#pragma once

#include "loader/plan.h"

struct memo {
    uint64_t checksum, key;
    uint64_t made; /* by the wall clock */
    struct plan plan;
};

struct memo_mark {
    int fd;
    off_t at;
};

/* Picks the file, and returns a descriptor for the calls below, or -1. */
int memo_open(uint64_t key);
bool memo_read(int fd, size_t drivers, struct memo *memo);
bool memo_has_casualty(int fd, uint64_t timeout_ns);
/* Waits, for so long at most, to be the one process that runs the trial. */
void memo_lock(int fd, uint64_t patience_ns);
/* Closing is not enough, as a child that the host forked meanwhile shares the lock. */
void memo_unlock(int fd);
/* Also clears the marks of the dead. */
void memo_write(int fd, const struct plan *plan);
void memo_forget(void);

struct memo_mark memo_mark(void);
void memo_unmark(struct memo_mark mark);
