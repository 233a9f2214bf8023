/* A launch run again with guards of known bytes on both sides of each buffer and allocation. */
#pragma once

#include "replay/replay.h"

enum { GUARD_SIZE = 64 << 10 };

/* Guards are numbered: twice the region's index, plus one for the guard after it. */
#define NO_GUARD SIZE_MAX
#define EVERY_GUARD (SIZE_MAX - 1)

/* Bytes that a run has changed in a guard, counted from the start of the region. */
struct breach {
    size_t region;
    int64_t first, last;
};

/* Set the first two, and leave the rest zero. It may serve one launch after another. */
struct guarded {
    const struct replay *replay;
    struct worker *worker;

    VECTOR(struct breach) breaches; /* of the last run */
    struct captured_launch launch;
    struct text input, output;
};

static inline bool region_is_guarded(const struct captured_region *region)
{
    return region->kind != REGION_IMAGE;
}

/* The guard `poisoned` holds NaNs, and the others zeros. If the run gets
 * done, `result` is its memory without the guards (memory.h). */
struct run guarded_run(struct guarded *guarded, size_t poisoned, struct text *result);
void guarded_free(struct guarded *guarded);
