/* What /proc says about a process, asked with no call but open, read and close. */
#pragma once

#include "base/text.h"

/* `process` is "thread-self" or a number. */
bool status_read(const char *process, struct text *status);
/* The number in a line such as "PPid", or 0 if the kernel has no such line. */
unsigned long status_number(struct text *status, const char *name);
