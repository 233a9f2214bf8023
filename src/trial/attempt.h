/* Loading a plan in a child process, as the program will, to see who dies. */
#pragma once

#include "loader/load.h"
#include "trial/plan.h"

struct progress;

struct attempt {
    struct driver *drivers;
    struct needs needs;
    pid_t (*split)(void); /* makes the child, like fork */
    uint64_t dwell_ns;    /* each driver stays to blame for so long after its last answer */
    bool doubts_hangs;    /* the child may have been born with a lock held */

    /* The rest starts as zeros. */
    pid_t child;    /* that holds the drivers, after a success; or 0 */
    size_t devices; /* that it counted */
    struct progress *progress;
    bool excused[CANDIDATES_LIMIT]; /* by driver: one end of it was put down to chance */
};

/* Tries the plan, dropping each driver that is fatal, until the rest load. Their fates are then in
 * the plan. False if that could not be found out, through no driver's fault. */
bool attempt_settle(struct attempt *attempt, struct plan *plan);
/* Ends the child, if there is one, and whatever its drivers started. */
void attempt_end(struct attempt *attempt);
/* In the child: a thread or a process could not be made. */
void attempt_note_shortage(void);
