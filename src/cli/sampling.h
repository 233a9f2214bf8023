/* The part of `check` that runs launches again. Some are captured while the program runs. Those of
 * a CPU are inspected meanwhile, and the others after its end: a second context would take memory
 * from it, or even the whole device. */
#pragma once

#include "base/json.h"
#include "check/check.h"
#include "cli/chosen.h"
#include "cli/live.h"
#include "replay/inspection.h"

/* Starts zeroed. */
struct sampling {
    const struct live *live; /* NULL if it was never prepared */
    struct inspection inspection;
    struct launch_list list;
    const struct strings *unguarded;
    bool is_chosen;    /* the list is the user's */
    uint64_t launches; /* of the program, for the caller to count */
    struct chosen chosen;
    const struct captured_launch *waiting; /* the next of those, or NULL */
    bool has_started_worker;
};

/* Between live_prepare and live_start. `waiting` is called often while a launch runs again. */
void sampling_prepare(struct sampling *sampling, const struct live *live, struct check *check,
                      const struct options *options, void (*waiting)(void));
/* While the program runs, once the checker has had all of its events: does what can be done. */
void sampling_work(struct sampling *sampling);
/* After the program's end. If it `was_cut_short`, a launch that did not end is left alone. */
void sampling_finish(struct sampling *sampling, bool was_cut_short);
/* Says what was not checked, if there is anything. */
void sampling_print(const struct sampling *sampling, struct text *out);
/* Adds a key to the object that is open. */
void sampling_json(const struct sampling *sampling, struct json *json);
