/* Reading a recording that the user named. */
#pragma once

#include "cli/cli.h"
#include "reader/recording.h"

/* Ends the command if there is nothing to read. */
void stored_open(struct recording *recording, const char *folder, const struct options *options,
                 bool merged);
/* Says what was missing or damaged. Returns the exit status: 1 if anything was. */
int stored_close(struct recording *recording);
