/* Events that stand in for a launch's own, and end only once its results have been read. */
#pragma once

#include "layers/layer.h"

void proxies_start(union layer_table *table, const union layer_table *next);
/* Takes over the reference to `real`. The program has one to `proxy`. */
void proxies_add(cl_event proxy, cl_event real);
