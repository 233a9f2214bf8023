#include "cli/hangs.h"

#include <signal.h>

#include "base/process.h"

#define LOOK_EVERY (20 * MILLISECOND)
/* If we did not run for so long, the job was stopped or frozen. */
#define ABSENCE (300 * MILLISECOND)

static bool any_is_stopped(const struct live *live)
{
    FOR_EACH (each, &live->recording.processes)
        if ((*each)->growing && (*each)->our_pid && process_is_stopped((*each)->our_pid))
            return true;
    return false;
}

static void kill_program(const struct live *live)
{
    FOR_EACH (each, &live->recording.processes)
        if ((*each)->growing && (*each)->our_pid)
            kill((*each)->our_pid, SIGKILL);
    kill(live->child, SIGKILL);
}

void hangs_look(struct hangs *hangs, struct check *check, const struct live *live)
{
    uint64_t now = now_ns();
    if (!hangs->patience || hangs->found || live->over || now - hangs->last_look < LOOK_EVERY)
        return;
    if (now - hangs->last_look > ABSENCE || any_is_stopped(live))
        hangs->awake_since = now;
    hangs->last_look = now;
    if (now - hangs->awake_since < hangs->patience)
        return;
    FOR_EACH (each, &live->recording.processes) {
        const struct process *process = *each;
        uint64_t read_to = live->recording.horizon - process->who.start + process->who.start_wall;
        hangs->found |= !process->ended && !process->stopped &&
                        check_hang(check, process, read_to - hangs->patience, hangs->patience);
    }
    if (hangs->found)
        kill_program(live);
}
