/* Running a program and reading its recording as it grows. */
#pragma once

#include "cli/cli.h"
#include "reader/recording.h"

struct live {
    struct recording recording;
    const char *scratch; /* a folder that is removed at the end */
    pid_t child;
    int status; /* as from waitpid, once `over` */
    bool over;
    uint64_t events_before; /* the present round */
    uint64_t pause;
};

/* The recording is kept if the settings name a folder for it. */
void live_prepare(struct live *live, const char *program);
void live_start(struct live *live, char **command);
/* Waits a little, and makes more events available. False when the program has ended and all of
 * them have been offered. */
bool live_round(struct live *live);
/* The same without waiting, while the program is not known to be `over`. */
void live_refresh(struct live *live);

/* Whether this is the process that we started. */
static inline bool live_is_program(const struct live *live, const struct process *process)
{
    return process->our_pid == live->child;
}

/* "was killed by SIGSEGV" if this is the program and it was, else NULL. */
const char *live_death(const struct live *live, const struct process *process);
/* "no OpenCL call was seen from PROGRAM", and why that may be. Kept. */
const char *live_no_call_text(const struct live *live, const char *program);
/* Says what was lost, or that there was no call. */
void live_say_unseen(const struct live *live, const char *program);
void live_finish(struct live *live);
/* For long work after the program has ended: ends the command if a signal has come since. */
void live_obey_signals(void);
/* Ends as the program did. */
int live_pass_status(const struct live *live);
