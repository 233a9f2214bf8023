/* The two forms of `oclmux report`. */
#pragma once

#include "check/findings.h"
#include "cli/cli.h"
#include "report/totals.h"

struct report {
    const struct recording *recording;
    struct totals totals;
    struct findings findings;
};

void report_text(const struct report *report, struct text *out, bool colour);
void report_json(const struct report *report, struct json *json);

/* Bytes a second, or 0 if nothing was timed. */
uint64_t report_bandwidth(const struct transfer_total *transfer);
/* The slowest rank's load over the mean, in hundredths. */
uint64_t report_imbalance(const struct totals *totals);
const char *report_error_name(cl_int status);
/* `part` of `whole` in units of 1/`scale`. */
uint64_t report_share(uint64_t part, uint64_t whole, unsigned scale);
