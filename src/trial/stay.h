/* In the helper: whether its drivers stay started while the program starts them too.
 *
 * NVIDIA's driver starts ten times faster while another process has it started, and slowest while
 * another is leaving. */
#pragma once

#include "trial/attempt.h"

/* Whether the program would get all that the attempt's child has, with the child still there.
 * `took_ns` is the time that the attempt took. */
bool stay_is_harmless(const struct attempt *attempt, const struct plan *plan, uint64_t took_ns);
/* Whether the program might gain by it. */
bool stay_is_useful(const struct attempt *attempt, const struct plan *plan);
