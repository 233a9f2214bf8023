/* One launch as a C program of its own. */
#pragma once

#include "replay/replay.h"
#include "replay/tolerance.h"

/* Makes the folder. False, with errno, if anything cannot be written. */
bool reproducer_write(const struct replay *replay, const struct tolerance *tolerance,
                      const char *folder);
