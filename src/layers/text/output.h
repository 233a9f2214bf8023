/* Where the text trace goes. A call's line is begun before the call and ended after it, so a crash
 * or a hang leaves it in the trace. If another thread or process has to write in between, the line
 * is closed as unfinished and written again later. Any thread or signal handler may call. */
#pragma once

#include <sys/types.h>

#include "base/text.h"

/* `pattern` may be NULL for stderr. Reports its own failure. */
bool output_start(const char *pattern, int rank);
/* Returns a number for the line. */
uint64_t output_begin(pid_t thread, const struct text *inputs);
/* `line` is 0 if it was never begun. `rest` ends with a newline. */
void output_end(pid_t thread, uint64_t line, const struct text *inputs, const struct text *rest);
