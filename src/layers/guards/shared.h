/* SVM between guards. The program gets a pointer into a larger allocation. */
#pragma once

#include "layers/guards/guarded.h"

/* `let_go` is called before an allocation is freed. If it returns false, a look may still read the
 * guards, and the memory is left as it is. */
void shared_start(union layer_table *table, const union layer_table *next,
                  bool (*let_go)(struct guarded *guarded));
/* For any pointer. */
struct reach shared_reach(const void *pointer);
