/* `oclmux report` for people. */
#pragma once

#include "report/report.h"

void report_text(const struct report *report, struct text *out, bool all_rows, bool colour);
