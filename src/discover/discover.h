/* Settings in, candidates out. Nothing here loads a library. */
#pragma once

#include "discover/candidate.h"

/* Fills `found` in the order of discovery. Those still VERDICT_PENDING are to be loaded. */
void discover(struct candidates *found);
/* The layer libraries, innermost first. */
struct strings discover_layers(void);
