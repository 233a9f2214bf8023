/* Running a program as a child that gets our signals, and ending as it did. */
#pragma once

#include "cli/cli.h"

/* `folder` is locked for as long as we live, by which the program learns of our end. With NULL, we
 * only stand in for the program, so a SIGKILL for us ends it too. */
pid_t child_start(char **command, const char *folder);
/* Returns its status, as waitpid gives it. */
int child_wait(pid_t child);
/* "no OpenCL call was seen from PROGRAM", and why that may be. Kept. `status` is from waitpid. */
const char *child_no_call_text(const char *program, int status);
bool child_has_started(const char *program, int status);
/* Both end the command by a signal if they can, and otherwise return its exit status. */
int child_end_by(int number);
int child_pass_status(int status);
