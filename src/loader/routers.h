/* The innermost table: it sends each call to its driver, or to the loader's own function. */
#pragma once

#include "api/table.h"

extern const union api_table routers_table;
