/* `check --hang`: ending a program whose call does not return. */
#pragma once

#include "check/check.h"
#include "cli/live.h"

struct hangs {
    uint64_t patience; /* for one call; 0 for no limit */
    bool found;
    /* By the monotonic clock: */
    uint64_t last_look;
    uint64_t awake_since; /* neither we nor the program have been stopped since */
};

/* After each round. If it finds a hang, it reports that and kills the program. */
void hangs_look(struct hangs *hangs, struct check *check, const struct live *live);
