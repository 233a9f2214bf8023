/* What doctor finds out about the settings that only a running program would try, and about
 * drivers' caches. */
#pragma once

#include "base/keep.h"

/* Lists of calls, injections and layers. */
void diagnose_settings(struct strings *problems);
void diagnose_caches(struct strings *notes);
