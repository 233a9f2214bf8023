/* Waiting for commands that the program does not wait for, without a deadlock.
 *
 * A command may depend on something that the program does only after its call has returned. Mostly
 * that is a user event, and those are followed: the command is "held". But a driver may also make
 * it wait for a callback or a native kernel, which may wait for anything. Once the program has used
 * such, every wait has an end. */
#pragma once

#include "layers/module/command.h"

/* The unset user events that a command may depend on, as a set; several may share a member. */
typedef uint64_t holds_t;

/* Of a command that is about to be enqueued. */
holds_t patience_holds(cl_command_queue queue, struct wait_list waits);
/* Those of an earlier set that are still unset. */
holds_t patience_still(holds_t holds);
/* Whether the driver may ever wait for the program. */
bool patience_is_needed(void);
/* Whether this thread is in a callback, where it may be the one that runs commands. */
bool patience_in_callback(void);
/* CL_COMPLETE, an error, or more than those if it has not ended. */
cl_int patience_status(cl_event event);
/* For a command that is not held. Returns its status. */
cl_int patience_await(cl_event event);
/* For a command that a layer enqueued itself, and whose event others may come to wait for. */
void patience_note_event(cl_event event, holds_t holds);
/* If not, a command may run although it counts as held: in an out-of-order queue, or because two
 * user events share a member. */
bool patience_holds_are_exact(void);
