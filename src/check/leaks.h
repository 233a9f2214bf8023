/* What a process left behind: objects, allocations and mappings. */
#pragma once

#include "check/findings.h"
#include "model/model.h"

/* For a process that exited normally, and whose every call was seen. */
void leaks_report(struct findings *findings, const struct model *model);
