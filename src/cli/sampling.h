/* The part of `check` that looks at kernels' memory: some launches are captured while the program
 * runs, and inspected after it has ended. */
#pragma once

#include "base/json.h"
#include "check/check.h"
#include "cli/live.h"
#include "replay/inspection.h"

/* Starts zeroed. */
struct sampling {
    struct inspection inspection;
    struct launch_list list;
    const struct strings *unguarded;
    bool is_chosen;    /* the list is the user's */
    uint64_t since;    /* by the wall clock; 0 if it was never prepared */
    uint64_t launches; /* of the program, for the caller to count */
};

/* Between live_prepare and live_start. */
void sampling_prepare(struct sampling *sampling, const struct live *live, struct check *check);
/* After the program's end. If it `was_cut_short`, a launch that did not end is left alone. */
void sampling_inspect(struct sampling *sampling, const struct live *live,
                      const struct options *options, bool was_cut_short);
/* Says which launches were not inspected, if there are any. */
void sampling_print(const struct sampling *sampling, struct text *out);
/* Adds a key to the object that is open. */
void sampling_json(const struct sampling *sampling, struct json *json);
