/* Help, and guesses at what a mistyped word meant. */
#pragma once

#include "cli/verbs.h"

/* For one verb, or with NULL for the command. */
_Noreturn void help_show(const struct verb *verb);
/* "; did you mean X?" for the one of `known` that is nearest to `typed`; "" if none is near. Kept.
 */
const char *help_suggest(const char *typed, const struct strings *known, const char *prefix);
