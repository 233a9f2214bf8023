/* Drivers' tables have holes and garbage and must not be patched, so we keep cleaned copies. */
#pragma once

#include "loader/platform.h"

/* What fills the holes. Drivers leave slots empty for extension functions that they do hand out
 * by name, so such a function is asked for when it is called. Failing that, and for all others,
 * the call gives CL_INVALID_OPERATION. */
extern const union api_table clean_missing;

/* Sets platform->table. Returns NULL, or why the platform cannot be used. */
const char *clean_platform(struct platform *platform);
/* The copy of a table that belongs to no platform of ours; NULL if memory runs out. */
const union api_table *clean_stranger(const union api_table *theirs);
/* A platform's extension function, for a call that has no object to find the platform by. */
api_function clean_function(const struct platform *platform, enum api_id id);
