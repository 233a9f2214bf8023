/* The remembered result of a trial load: one file (state.h) for each set of drivers. */
#pragma once

#include "trial/plan.h"

struct memo {
    uint64_t checksum;
    uint64_t made; /* by the wall clock */
    struct plan plan;
};

/* False unless the file holds a sound plan for that many drivers, written with that key. */
bool memo_read(int fd, uint64_t key, size_t drivers, struct memo *memo);
void memo_write(int fd, uint64_t key, const struct plan *plan);
void memo_erase(int fd);
/* Waits, for so long at most, to be the one process that runs the trial. */
void memo_lock(int fd, uint64_t patience_ns);
void memo_unlock(int fd);
