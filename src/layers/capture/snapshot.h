/* A region's bytes into the store. For the holder of the baton. */
#pragma once

#include "layers/capture/plans.h"

enum moment_of_launch { BEFORE_LAUNCH, AFTER_LAUNCH };

/* Sets that content of each region, or marks a gap. The queue must have nothing to wait for. `file`
 * is from store_prepare. */
void snapshot_take(struct plan *plan, struct queue *queue, enum moment_of_launch moment,
                   unsigned file);
/* The same from a copy in which the regions follow one another. */
void snapshot_take_copy(struct plan *plan, const uint8_t *copy, enum moment_of_launch moment);
