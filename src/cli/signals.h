/* Passing signals on to the program, once each.
 *
 * A signal for the whole process group, or for every process of a job, reaches the program by
 * itself. Nothing in a signal says whom else it went to, so a witness process in the same group is
 * asked whether it got one too. */
#pragma once

#include <sys/types.h>

/* Both are called with all signals blocked: the first before the program is forked, the second
 * after that. */
void signals_start_witness(char **command);
void signals_pass_to(pid_t program);
/* The program has ended. */
void signals_stop(void);
/* A signal that would have been passed on, but came after signals_stop; or 0. */
int signals_late(void);
