/* For the term KERNEL:new: whether a launch is unlike the earlier ones of its kernel. */
#pragma once

#include "layers/capture/plans.h"

/* True for the first few with other sizes of work or of buffers, and for the first few with other
 * scalars; but never for one with much memory, which costs more to capture than it is likely to
 * show. From any thread. */
bool novelty_take(const struct launch_call *call);
