/* `report A B`. */
#pragma once

#include "base/json.h"
#include "report/report.h"

void report_changes_text(const struct report *before, const struct report *after, struct text *out,
                         bool all_rows);
void report_changes_json(const struct report *before, const struct report *after,
                         struct json *json);
