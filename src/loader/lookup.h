/* The two extension lookups. */
#pragma once

#include "api/table.h"

/* Before any lookup: the library's exported functions, some of which the lookups hand out. */
void lookup_start(const union api_table *exports);
void *lookup_on_any_platform(const char *name);
void *lookup_on_platform(cl_platform_id platform, const char *name);
