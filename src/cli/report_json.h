/* `oclmux report --json`. A key that has been released stays. */
#pragma once

#include "base/json.h"
#include "report/report.h"

void report_json(const struct report *report, struct json *json);
