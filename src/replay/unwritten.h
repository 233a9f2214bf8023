/* Results that depend on bytes that nothing has written. */
#pragma once

#include "check/blanks.h"
#include "replay/inquiry.h"

/* Before the first run: makes those bytes zeros. */
void unwritten_clear(struct replay *replay, const launch_blanks_t *blanks);
/* Once `plain` is known. */
void unwritten_look_for_reads(struct inquiry *all, const launch_blanks_t *blanks);
