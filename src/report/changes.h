/* What got faster or slower from one report to another. */
#pragma once

#include "report/totals.h"

enum verdict_on_change { WITHIN_NOISE, OUTLIERS, FASTER, SLOWER, ADDED, REMOVED };

/* One row in one of the reports. */
struct measure {
    uint64_t count, ns;
    const struct histogram *times; /* NULL if it has no such row, or no single times */
};

struct change {
    const char *name;
    struct measure before, after;
    enum verdict_on_change verdict;
};

typedef VECTOR(struct change) changes_t;

/* Each has the largest difference first. */
struct changes {
    changes_t activities, kernels, transfers, ranges, calls;
    bool has_device_times; /* both have, so kernels and transfers are compared by those */
};

/* The totals must be settled, and outlive the result. */
struct changes changes_between(const struct totals *before, const struct totals *after);
enum verdict_on_change changes_judge(const struct measure *before, const struct measure *after);
const char *changes_verdict_name(enum verdict_on_change verdict);
void changes_free(struct changes *changes);
