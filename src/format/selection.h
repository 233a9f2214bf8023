/* Choosing calls with the list syntax. */
#pragma once

#include "api/calls.h"
#include "base/pattern.h"

enum selected { SELECTED_NOT, SELECTED_IF_FAILED, SELECTED };

enum selected selection_of(struct pattern *pattern, const struct api_call *call);
/* NULL, or which term of the list names no call and no group. */
const char *selection_check(const char *list);
