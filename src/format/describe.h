/* The table of calls that each recording carries, so that any version can read it. */
#pragma once

#include "base/text.h"

/* Adds this version's schema. */
void describe_calls(struct text *out);
