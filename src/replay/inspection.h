/* Mistakes that kernels make with their memory, found by running captured launches again between
 * guards (guarded.h), on their own device and outside the program. */
#pragma once

#include "check/blanks.h"
#include "replay/inquiry.h"

/* Set `blanks` and the settings of the inquiry and the worker, and leave the rest zero. */
struct inspection {
    const struct blanks *blanks;
    struct inquiry inquiry;
    struct worker worker;
    uint64_t inspected;
};

/* `launch` is the last that `captures` gave. */
void inspection_take(struct inspection *inspection, struct captures *captures,
                     const struct captured_launch *launch);
void inspection_free(struct inspection *inspection);
