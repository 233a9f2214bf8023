/* The process's one chain of layers, and how they speak to each other. */
#pragma once

#include "layers/bottom.h"

/* Stacks those of `layers` that start on `end`, the first innermost. Returns the table to call:
 * the end's own if none starts. */
const union api_table *chain_start(const struct layer *const *layers, size_t count,
                                   const struct chain_end *end);
/* When the process exits. */
void chain_finish(void);

/* The outermost table, and the one under all layers. A layer makes its own calls in the latter, so
 * that no other sees them; it has core calls only. */
extern HIDDEN const union layer_table *chain_top;
extern HIDDEN union layer_table chain_driver;

/* Where the program made the call that this thread is passing down. Whoever enters the chain may
 * set it; if it is NULL, a layer that needs it takes its own return address. */
extern THREAD_LOCAL const void *chain_caller;

/* Adds a fact to the recording and the text trace, inside the thread's open call if it has one. */
void chain_tell(const struct fact *fact);
/* Says that the program's call is decided, so that the time from here on is not counted as its.
 * `injected` is the error that it gets without the driver, or CL_SUCCESS. */
void chain_settle(enum api_id call, cl_int injected);
