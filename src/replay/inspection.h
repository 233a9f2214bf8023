/* Mistakes that kernels make with their memory, found by running captured launches again between
 * guards (guarded.h), on their own device and outside the program. */
#pragma once

#include "check/blanks.h"
#include "replay/guarded.h"

/* Set the first two and the settings of the worker, and leave the rest zero. */
struct inspection {
    struct findings *findings;
    const struct blanks *blanks;
    struct worker worker;

    uint64_t inspected;
    struct strings omissions; /* "blur:1: its reason", for the first launch of each reason */

    struct map omission_index;
    bool has_special;
    struct replay replay;
    struct guarded guarded;
    struct text plain, poisoned, scratch; /* results with zeros and with NaNs in the guards */
};

/* `launch` is the last that `captures` gave. */
void inspection_take(struct inspection *inspection, struct captures *captures,
                     const struct captured_launch *launch);
void inspection_free(struct inspection *inspection);
