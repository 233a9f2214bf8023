/* Launches that cannot be waited for, as when a user event holds them. Their memory is read before
 * and after them by commands that wait as they do, and is stored once all that has ended. */
#pragma once

#include "layers/capture/plans.h"
#include "layers/module/baton.h"

/* For the holder of the baton: passes the call on, and takes over the plan. */
struct sent deferred_send(struct baton *baton, const union layer_table *next,
                          const struct launch_call *call, struct plan *plan);
/* From any thread: takes over a plan that has a gap. */
void deferred_add_gap(struct plan *plan);
bool deferred_any(void);
/* For the holder of the baton: stores those that have ended. */
void deferred_store(void);
/* The same at exit, when no driver may be called. The others get a gap. */
void deferred_give_up(void);
/* In the child of a fork. */
void deferred_forget(void);
