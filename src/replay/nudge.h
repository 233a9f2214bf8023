/* Telling rounding from error, where no fixed tolerance can.
 *
 * Cancellation, a steep function or a threshold can blow one rounding up to any size. Such a result
 * moves just as far when the inputs change in their last bits, while a wrong one stays wrong. So
 * the launch is run on nudged inputs, and a float that moves about as far as the two devices are
 * apart is excused.
 */
#pragma once

#include "replay/difference.h"

/* Whether a nudge could excuse any mismatch of the view. */
bool nudge_may_help(const struct view *view, const struct results *results);
/* Moves the view's floats in `memory` by a few units in the last place, as `trial` decides. Returns
 * how many. Halves, whose last place is coarse, are moved only `with_halves`. */
size_t nudge_inputs(const struct view *view, enum accuracy accuracy, bool with_halves,
                    unsigned trial, uint8_t *memory);

struct excuses {
    size_t made, left;
};

/* `nudged` is what the second device made of such inputs. Adds the mismatches that it explains to
 * `excused`, and counts them and the others that a further trial might. */
void nudge_excuse(const struct view *view, const struct results *results, const uint8_t *nudged,
                  struct bitmap *excused, struct excuses *count);
