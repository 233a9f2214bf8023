/* The account of a process that died or hung: the commands that it had not seen finish. */
#pragma once

#include "base/text.h"
#include "model/model.h"

/* One line for each command that `open` may be waiting for, and for each user event that was never
 * set. With NULL, for the kernels on all queues. Returns whether a kernel is among them. */
bool unfinished_commands(struct text *out, struct model *model, const struct open_call *open);
