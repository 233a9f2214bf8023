/* The built-in layer that traces, records, times and injects. */
#pragma once

#include "api/table.h"
#include "base/common.h"

/* The table to call instead of `next`, which is `next` itself if none of that is asked for.
 * Unless `next_changes` later, calls that need nothing go straight to its functions. */
const union api_table *trace_start(const union api_table *next, bool next_changes);
/* When the process exits. Calls after it are still recorded. */
void trace_finish(void);

/* Where the program made the call. Whoever enters the table sets it. */
extern THREAD_LOCAL const void *trace_caller;
