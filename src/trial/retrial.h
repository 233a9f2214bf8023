/* A second trial, in a copy of this very process, where the helper's word is not enough.
 *
 * The helper lacks the program's own libraries. So it passes a driver that clashes with them, and
 * may fail one that needs them. A copy is dearer and less safe than the helper, so it is made only
 * for a program that has died while starting a driver, or for a crash that those libraries might
 * prevent. As with any crash, each start tries again, so nothing outlasts its cause. */
#pragma once

#include "loader/load.h"
#include "trial/plan.h"
#include "trial/program.h"

/* Corrects the plan for this program. `has_died` says that it left a mark behind (marks.h).
 * Returns whether a copy was made and gave a result. */
bool retrial_correct(struct plan *plan, struct driver *drivers, struct needs needs,
                     struct program program, bool has_died);
