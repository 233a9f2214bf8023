/* Loading the drivers so that a bad one costs only itself: they are first tried in a helper
 * process, and a start that dies all the same leaves a mark for the next. */
#pragma once

#include "loader/load.h"

/* After loader_gather, once: loads the drivers and arranges their platforms. Returns what became
 * of the trial, in words. */
const char *trial_load_drivers(struct needs needs);

/* For doctor, after that. Condemns the drivers that are known to kill the program at this path. */
void trial_condemn_killers(const char *program);
/* The driver that the program was starting when it last ended, if that has not been looked into
 * since; or NULL. */
const struct driver *trial_suspect(const char *program);
