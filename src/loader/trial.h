/* Trying drivers in a helper process before the program meets them. */
#pragma once

#include "loader/plan.h"

/* The helper's arguments, after which each driver takes two: "STEP CONCURRENT ELDER" and its path.
 * The proposal is "DRIVER[:hung] ...". */
enum { TRIAL_VERSION = 1, TRIAL_LIBRARY, TRIAL_TIMEOUT, TRIAL_PROPOSAL, TRIAL_DRIVERS };

/* Turns a proposed plan into a tried one, if it can. Returns what it did, in words. */
const char *trial_settle(const struct driver *drivers, struct plan *plan);
