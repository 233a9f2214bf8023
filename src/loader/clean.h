/* Drivers' tables have holes and garbage and must not be patched, so we keep cleaned copies. */
#pragma once

#include "loader/driver.h"

/* Every function here fails with CL_INVALID_OPERATION. */
extern const union api_table clean_missing;

/* Sets platform->table. Returns NULL, or why the platform cannot be used. */
const char *clean_platform(struct platform *platform);
/* The copy of a table that belongs to no platform of ours; NULL if memory runs out. */
const union api_table *clean_stranger(const union api_table *theirs);

static inline bool clean_is_icd2(const union api_table *theirs)
{
    return (uintptr_t)theirs->slot[API_clGetPlatformIDs] == API_ICD2_TAG;
}
