/* The order in which to load drivers, and what a trial of that order showed. The library and its
 * helper exchange it as it lies in memory, so any bytes make valid fields. */
#pragma once

#include "loader/driver.h"

/* A hang is believed for this many timeouts, so that it costs at most a fraction of the time. */
enum { PLAN_HANG_MEMORY = 5 };

/* What became of a driver. */
struct fate {
    uint8_t verdict; /* VERDICT_PENDING if the trial could not tell */
    uint8_t signal;  /* if it crashed; 0 if it exited */
    uint8_t status;  /* if it exited */
};

struct plan_entry {
    uint16_t driver; /* its index in the order of discovery */
    struct fate fate;
    uint8_t works_alone;
    uint8_t delayed;        /* it crashed only some time after it had answered */
    uint8_t beside_program; /* it met its fate in a copy of the program, not in the helper */
    uint8_t same_thread;    /* it crashed when another thread asked it */
    uint8_t starved;        /* a limit on tasks left it no room in the trial, so it is untried */
};

struct plan {
    uint64_t timeout_ns;
    uint64_t hung_at; /* by the wall clock: when its oldest hang was seen */
    uint16_t count;
    uint8_t overlap;
    uint8_t after_death; /* a process has died on these drivers, so all are asked for devices */
    uint32_t unused;
    struct plan_entry entry[CANDIDATES_LIMIT];
};

#define FOR_EACH_ENTRY(each, plan) \
    for (__typeof__((plan)->entry[0]) *(each) = (plan)->entry; \
         (each) < (plan)->entry + (plan)->count; (each)++)

static inline bool fate_is_fatal(struct fate fate)
{
    return fate.verdict == VERDICT_CRASHED || fate.verdict == VERDICT_TIMED_OUT;
}

/* The bytes of it that are in use. */
static inline size_t plan_size(const struct plan *plan)
{
    return offsetof(struct plan, entry) + plan->count * sizeof *plan->entry;
}

/* The best order that can be told without a trial. */
void plan_propose(struct plan *plan, const struct driver *drivers, size_t count);
/* Whether it names each of `count` drivers once. */
bool plan_is_valid(const struct plan *plan, size_t count);
/* Gives a driver that met a fatal end its verdict, cause and remedy, so that it is skipped. */
void plan_condemn(struct candidate *candidate, const struct plan_entry *entry, uint64_t timeout_ns);
/* Lists the drivers in the plan's order, and condemns the fatal ones. */
void plan_apply(const struct plan *plan, struct driver *drivers, struct driver **order);
