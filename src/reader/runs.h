/* Telling apart the runs and the hosts that share a folder. */
#pragma once

#include "reader/process.h"

/* Sets each process's run, and returns how many there are. They must be in order of their start. */
unsigned runs_assign(const processes_t *processes);
unsigned runs_count_hosts(const processes_t *processes);
/* How well the times of several hosts agree, in words. Kept. */
const char *runs_clock_text(const processes_t *processes, unsigned hosts);
