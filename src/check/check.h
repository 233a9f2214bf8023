/* Finding mistakes in a stream of events. */
#pragma once

#include "check/blanks.h"
#include "check/coverage.h"
#include "model/loop.h"

/* Starts zeroed. */
struct check {
    struct findings findings;
    struct coverage coverage;
    struct blanks blanks;
    struct doubts doubts;
    struct strings unguarded;          /* the kinds of memory that kernels got without guards */
    VECTOR(struct checker *) checkers; /* by process.index; NULL outside its begin and end */
};

/* Before the program runs. `rules` is the value of OCL_INJECT, or NULL. */
void check_expect_faults(struct check *check, const char *rules);
/* For every step of a loop with DETAIL_ALL. */
void check_take(struct check *check, const struct step *step);
/* For a process that did not exit normally. `how` is "was killed by SIGSEGV" or the like, or NULL
 * if that is not known. Call it before check_take gets the end of the process. */
void check_death(struct check *check, const struct process *process, const char *how,
                 bool is_mistake);
/* Reports the process's calls that have been in the driver since `deadline`, by the wall clock.
 * Returns whether there are any. */
bool check_hang(struct check *check, const struct process *process, uint64_t deadline,
                uint64_t patience);
/* After the last step of a program's run, so that the check does not pass what it did not see: adds
 * an error for each of the recording's notes, for an injection that hit nothing, and, in the words
 * of `no_call`, for a run without any call. */
void check_account_for_unseen(struct check *check, const struct recording *recording,
                              const char *no_call);
void check_free(struct check *check);
