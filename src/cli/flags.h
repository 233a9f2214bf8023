/* From a verb's words to its options. A mistake ends the command. */
#pragma once

#include "cli/verbs.h"

/* The first word is the verb. Settings are put in effect, and into the environment. */
struct options flags_read(const struct verb *verb, int count, char **words);
