/* What a launch has written inside its memory. Both need `plain`. */
#pragma once

#include "replay/inquiry.h"

void written_look_at_read_only(struct inquiry *all, const struct view *view);
/* For the first NaN or infinity. */
void written_look_for_special(struct inquiry *all);
