/* Starting a program with this loader. */
#pragma once

#include "cli/cli.h"

/* Sets up this process's environment so that `program` and its children get our library. */
void launch_prepare(const char *program);
_Noreturn void launch_exec(char **command);
/* The file that a command's name stands for, or NULL. */
const char *launch_find(const char *name);
/* The same, with its links as they are. */
const char *launch_locate(const char *name);
/* The file that the dynamic linker would give `program` for the library whose name starts so;
 * "not found"; or NULL if the program does not link to one. It does not run the program. */
const char *launch_dependency(const char *program, const char *library);
