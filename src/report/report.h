/* All that `oclmux report` tells about a recording, and the figures that follow from it. */
#pragma once

#include "check/check.h"
#include "report/advice.h"

/* Set the recording and the window, and leave the rest zero. Its processes must not be merged. */
struct report {
    const struct recording *recording;
    struct totals totals;
    struct check check;
    advice_t advice;
};

/* For every step of a loop with DETAIL_ALL. */
void report_take(struct report *report, const struct step *step);
void report_settle(struct report *report, const struct strings *suppressions);
void report_free(struct report *report);

/* From the first process's start to the last one's end, as far as the window goes. */
uint64_t report_elapsed(const struct report *report);
/* A moment by the wall clock as the time since the start, which is what --from takes. */
uint64_t report_offset(const struct report *report, uint64_t ns);
/* What the host was doing, in words. Kept. */
const char *report_gap_cause(const struct gap_total *gap);
/* What ranks are compared by: their device time if any was recorded, else their time in calls. */
uint64_t report_rank_load(const struct totals *totals, const struct rank_total *rank);
/* The slowest rank's load over the mean, in hundredths. */
uint64_t report_imbalance(const struct totals *totals);
const char *report_error_name(cl_int status);
