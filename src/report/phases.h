/* Start-up and the steady state. That is each run of commands that no build interrupts and that has
 * an eighth of them all, less its beginning, while kernels are still launched for the first time.
 */
#pragma once

#include "base/map.h"
#include "report/timing.h"

/* From a build, or a kernel's first launch, to the next. */
struct stretch {
    uint64_t start;
    bool follows_build;
    uint64_t commands;
    uint64_t first_call, last_call;       /* of its commands, and of the waits for them */
    uint64_t first_busy, last_busy, busy; /* by device times */
};

/* Starts zeroed. */
struct phases {
    /* Sums over the processes that have a steady state: */
    uint64_t processes;
    uint64_t start_up, steady, commands;
    uint64_t busy, device_time; /* the latter is all that its devices had; 0 without device times */

    VECTOR(struct stretch) stretches; /* of the present process */
};

/* When such a call has returned. */
void phases_interrupt(struct phases *phases, uint64_t ns, bool is_build);
/* A device was busy with a command that was enqueued at `called`, and with no other. */
void phases_add_busy(struct phases *phases, uint64_t called, uint64_t start, uint64_t end);
/* `timing` is that of all its `devices`. */
void phases_end_process(struct phases *phases, uint64_t began, const struct timing *timing,
                        size_t devices);

/* For a command, or with `is_command` false for a wait. */
static inline void phases_take_call(struct phases *phases, uint64_t start, uint64_t end,
                                    bool is_command)
{
    if (UNLIKELY(!phases->stretches.count))
        phases_interrupt(phases, 0, true);
    struct stretch *now = &phases->stretches.item[phases->stretches.count - 1];
    if (is_command && !now->commands++)
        now->first_call = start;
    now->last_call = end;
}
