/* What a report opens with: where the time went, and what to do about it. */
#pragma once

#include "cli/table.h"
#include "report/report.h"

void report_summary(const struct report *report, const struct table *table);
