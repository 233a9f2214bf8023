/* Mistakes that kernels make with their memory, found by running captured launches again between
 * guards (guarded.h), on their own device and outside the program. */
#pragma once

#include "replay/clashes.h"
#include "replay/unwritten.h"

/* Set `blanks` and the settings of the next three, and leave the rest zero. */
struct inspection {
    const struct blanks *blanks;
    struct inquiry inquiry;
    struct clashes clashes;
    struct worker worker;
    struct unwritten unwritten;
    uint64_t inspected;
};

/* `launch` is the last that `captures` gave. */
void inspection_take(struct inspection *inspection, struct captures *captures,
                     const struct captured_launch *launch);
/* After the program's end, for further passes over all launches, while clashes_want any. */
void inspection_settle_doubts(struct inspection *inspection, struct captures *captures,
                              const struct captured_launch *launch);
void inspection_free(struct inspection *inspection);
