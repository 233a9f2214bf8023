/* The folders that a program is to record to. */
#pragma once

#include "cli/cli.h"

/* Makes the user's folder, and has the program record there as a run of its own. Returns that run's
 * identity.run. Ends the command if nothing could be recorded there. */
uint64_t folders_record_to(const char *folder);
/* A new folder in the first usual place that has room, which is removed at exit. */
const char *folders_make_scratch(void);
void folders_remove_scratch(void);
/* The bytes that a program could record there. */
uint64_t folders_room_in(const char *folder);
