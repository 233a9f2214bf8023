/* Whether two parties that nothing orders really use the same bytes: one changes them, and the
 * other changes them too, or gives other results if they are others. */
#pragma once

#include "check/doubts.h"
#include "replay/bitmap.h"
#include "replay/inquiry.h"

/* What is known of one party. */
struct deeds {
    struct bitmap written; /* of the doubt's bytes; without bits until they are known */
    bool was_taken, writes_any;
    bool was_tried; /* against what the other writes */
};

/* Set the first, and leave the rest zero. */
struct clashes {
    const struct doubts *doubts;
    VECTOR(struct deeds) deeds; /* two for each doubt */
};

/* Once `plain` is known for the launch with that key. */
void clashes_take(struct clashes *clashes, struct inquiry *all, uint64_t launch);
/* Whether that launch, or with 0 any, is worth taking: for the first time, or again now that the
 * other party is known. */
bool clashes_want(const struct clashes *clashes, uint64_t launch);
void clashes_free(struct clashes *clashes);
