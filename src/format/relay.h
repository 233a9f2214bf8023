/* The writer's side of struct relay: a recording that is dropped as it is read goes round in a few
 * megabytes, or in what a full disk or a limit on the size of files leaves. */
#pragma once

#include "base/lock.h"
#include "format/outfile.h"

/* All of these are called with the writer's lock held. */

/* A zeroed extent of about `wish` bytes and at least `need`. It waits for the reader if it must,
 * without the lock. On failure errno is set, to EPIPE if the reader has gone. */
struct extent relay_take(struct lock *lock, size_t need, size_t wish);
/* The extent is a chunk now. */
void relay_announce(struct extent extent);
/* Takes over a sealed chunk, which stays mapped. */
void relay_give(struct extent extent);
/* In the child of a fork. */
void relay_forget(void);
