/* The order in which to load drivers, and what a trial of that order showed. The library and its
 * helper exchange it as it lies in memory. */
#pragma once

#include "loader/driver.h"

struct plan_step {
    uint16_t driver; /* its index in the order of discovery */
    uint8_t verdict; /* VERDICT_PENDING without a trial */
    uint8_t signal;  /* if it crashed; 0 if it exited */
    uint8_t status;  /* if it exited */
    uint8_t works_alone;
};

struct plan {
    uint64_t timeout_ns;
    uint64_t hung_at; /* by the wall clock: when its oldest hang was seen */
    uint16_t count;
    uint16_t overlap;
    uint32_t unused;
    struct plan_step step[CANDIDATES_LIMIT];
};

static inline bool plan_is_fatal(const struct plan_step *step)
{
    return step->verdict == VERDICT_CRASHED || step->verdict == VERDICT_TIMED_OUT;
}

/* Whether it names each of `count` drivers once. */
bool plan_is_valid(const struct plan *plan, size_t count);
/* Lists the drivers in its order, and gives the fatal ones their verdict so that they are skipped.
 */
void plan_apply(const struct plan *plan, struct driver *drivers, struct driver **order);
