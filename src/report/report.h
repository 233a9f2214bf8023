/* All that `oclmux report` tells about a recording, and the figures that follow from it. */
#pragma once

#include "check/check.h"
#include "report/totals.h"

/* Set the recording, and leave the rest zero. Its processes must not be merged. */
struct report {
    const struct recording *recording;
    struct totals totals;
    struct check check;
};

/* For every step of a loop with DETAIL_ALL. */
void report_take(struct report *report, const struct step *step);
void report_settle(struct report *report, const struct strings *suppressions);
void report_free(struct report *report);

/* `part` of `whole` in units of 1/`scale`. */
uint64_t report_share(uint64_t part, uint64_t whole, unsigned scale);
/* Bytes a second, or 0 if nothing was timed. */
uint64_t report_bandwidth(const struct transfer_total *transfer);
/* The launches that no device time includes or stands for, although it should. */
uint64_t report_launches_missed(const struct kernel_total *kernel);
/* What ranks are compared by: their device time if any was recorded, else their time in calls. */
uint64_t report_rank_load(const struct totals *totals, const struct rank_total *rank);
/* The slowest rank's load over the mean, in hundredths. */
uint64_t report_imbalance(const struct totals *totals);
const char *report_error_name(cl_int status);
