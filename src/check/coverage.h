/* What a check did not see. It never passes that. */
#pragma once

#include "check/findings.h"
#include "format/faults.h"
#include "reader/recording.h"

/* A rule of OCL_INJECT, which is there to make a call fail. */
struct expected_fault {
    const char *text;
    struct fault fault;
    bool seen;
};

struct coverage {
    bool saw_call;
    VECTOR(struct expected_fault) faults;
    struct map unknown_functions;
};

/* `rules` is the value of OCL_INJECT, or NULL. One that cannot be read is an error. */
void coverage_expect_faults(struct coverage *coverage, struct findings *findings,
                            const char *rules);
void coverage_take_injected(struct coverage *coverage, const struct call *call);
/* For FACT_UNTRACED: a note on what the function may do unseen, if that is anything. */
void coverage_take_unknown_function(struct coverage *coverage, struct findings *findings,
                                    const char *function);
/* After the last event of a program's run: an error for each thing that was not seen. */
void coverage_judge(const struct coverage *coverage, struct findings *findings,
                    const struct recording *recording, const char *no_call);
void coverage_free(struct coverage *coverage);
