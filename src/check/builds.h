/* A failed build: its log, the source lines that the log points at, and hints. */
#pragma once

#include "check/findings.h"
#include "model/model.h"

/* Gives the finding its message, detail and fix. */
void builds_explain(struct finding *finding, struct model *model, const struct open_call *open);
