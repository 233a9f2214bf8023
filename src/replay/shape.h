/* A difference in words: where it lies, and what its values have in common. */
#pragma once

#include "replay/difference.h"

/* Adds "all lie in the last column of global=[64, 64]" or the like. Nothing if no pattern shows. */
void shape_of_places(const struct difference *difference, const struct captured_launch *launch,
                     struct text *out);
/* Adds "all are left unwritten on SECOND" or the like; the names are those of the two results. */
void shape_of_values(const struct difference *difference, const char *first, const char *second,
                     struct text *out);
/* Adds "[1023].y", and for an image "(31, 2).y". */
void shape_of_spot(const struct view *view, const struct spot *spot, struct text *out);
