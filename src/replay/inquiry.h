/* What the checks of one captured launch share: its runs, and the words for their findings. */
#pragma once

#include "check/findings.h"
#include "replay/guarded.h"

/* So many more runs of each kind must repeat the first, or a difference may come of atomics. */
enum { REPEATS = 3 };
#define VARIES "its results vary from run to run, so only its writes were checked"

/* Set the first, and leave the rest zero. It serves one launch after another. */
struct inquiry {
    struct findings *findings;
    struct strings omissions; /* "blur:1: its reason", for the first launch of each reason */

    const struct captured_process *process; /* of the launch */
    struct map omission_index;
    bool has_special; /* the first NaN or infinity has been found */
    struct replay replay;
    struct guarded guarded;
    struct text plain, poisoned; /* results with zeros and with NaNs in the guards */
    struct text scratch;         /* those of the last further run */
};

void inquiry_omit(struct inquiry *all, const char *reason);
/* Returns the finding if it is new and needs its words. */
struct finding *inquiry_accuse(struct inquiry *all, enum finding_kind kind, uint64_t variant);
bool inquiry_are_equal(const struct text *one, const struct text *other);
/* Runs it again, with that guard poisoned. */
bool inquiry_gives(struct inquiry *all, size_t poisoned, const struct text *expected);
void inquiry_free(struct inquiry *all);

/* These are kept. "blur:17". */
const char *inquiry_name(const struct inquiry *all);
/* "argument 1 (out)". */
const char *inquiry_argument_text(const struct replay *replay, size_t index);
/* A line with its global size. */
const char *inquiry_sizes_text(const struct captured_launch *launch);
/* "[999] of argument 1 (out)", for the first scalar in which `scratch` is not `plain`; or NULL. */
const char *inquiry_changed_text(const struct inquiry *all);
