/* Turns profiling on for every queue, and hides that from the program. */
#pragma once

#include "layers/timing/held.h"

/* Fills the slots that create, change and ask about queues. `owner` is the timing layer. */
void profiling_start(const struct layer *owner, union layer_table *table,
                     const union layer_table *next);
/* Where to hold the queue's events; NULL if it gives no times. */
struct held_queue *profiling_events(cl_command_queue queue);
