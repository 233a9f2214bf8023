/* Which processes are starting a driver, and which never finished.
 *
 * A process holds a locked mark in a file (state.h) while it starts drivers. The kernel drops the
 * lock of one that dies. Nothing tells a crash from a Ctrl-C, so a mark that is left behind calls
 * for a new trial, and never blames a driver by itself. */
#pragma once

#include "loader/driver.h"
#include "trial/program.h"

struct mark {
    int fd; /* -1 if no mark could be had */
    off_t at;
};

/* What the marks say about some drivers. */
struct losses {
    /* By the wall clock, the latest step in which any process died or stalled; or 0. */
    uint64_t latest;
    /* The driver that the program was starting when a process of it ended; or NULL. */
    const struct driver *suspect;
};

const char *marks_path(void);
struct losses marks_survey(int fd, struct program program, const struct driver *drivers,
                           size_t count, uint64_t timeout_ns);
/* Removes those of the program's dead that a new trial has dealt with. */
void marks_settle(int fd, struct program program, const struct driver *drivers, size_t count);

struct mark mark_take(const char *path);
/* From any thread: the driver's next step begins. */
void mark_note(struct mark mark, struct program program, const struct driver *driver);
void mark_drop(struct mark mark);
