/* Results that depend on bytes that nothing has written. */
#pragma once

#include "check/blanks.h"
#include "replay/inquiry.h"

/* What the launches so far have left of a buffer or an allocation. */
struct leftover {
    uint64_t writers; /* that have been run again */
    struct byte_ranges unwritten;
};

/* A blank, as far as no earlier launch has written it. */
struct hole {
    const struct blank *blank;
    struct byte_range bytes; /* of the root */
    size_t start;            /* in the launch's memory */
};

/* Starts zeroed, and serves one launch after another, in their order. */
struct unwritten {
    struct map index; /* by root */
    VECTOR(struct leftover) leftovers;
    launch_blanks_t blanks; /* of the launch, borrowed */
    VECTOR(struct hole) holes;
};

/* Before a launch's first run: finds its holes, and makes them zeros. */
void unwritten_begin(struct unwritten *unwritten, struct replay *replay,
                     const launch_blanks_t *blanks);
/* Once `plain` is known. */
void unwritten_look_for_reads(struct unwritten *unwritten, struct inquiry *all);
void unwritten_free(struct unwritten *unwritten);
