/* Running a program and reading its recording as it grows. */
#pragma once

#include "cli/cli.h"
#include "reader/recording.h"

struct live {
    struct recording recording;
    pid_t child;
    int status; /* as from waitpid, once `over` */
    bool over;
    uint64_t events; /* in the present round */
    uint64_t pause;
};

/* Makes the folder, in which the caller may put files of its own before live_start. */
void live_prepare(struct live *live, const char *program);
void live_start(struct live *live, char **command);
/* Waits a little, and makes more events available. False when the program has ended and all of
 * them have been offered. */
bool live_round(struct live *live);

static inline const struct event *live_next(struct live *live)
{
    const struct event *event = recording_next(&live->recording);
    live->events += event != NULL;
    return event;
}

/* "was killed by SIGSEGV" if this is the program and it was, else NULL. */
const char *live_death(struct live *live, const struct process *process);
/* Says what was lost, or that there was no call, and cleans up. */
void live_finish(struct live *live, const char *program);
/* Ends as the program did. */
int live_pass_status(const struct live *live);
