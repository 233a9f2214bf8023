/* Ways into the chain for the functions that programs obtain by address. */
#pragma once

#include "api/table.h"

/* A function that sends the call `id` down the chain, to come out at `target`. NULL if too many
 * drivers have their own version of it. */
api_function entry_for(enum api_id id, api_function target);
