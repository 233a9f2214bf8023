/* How two results of one launch differ in one view. */
#pragma once

#include "replay/bitmap.h"
#include "replay/tolerance.h"

/* Three states of a launch's memory (memory.h). */
struct results {
    const uint8_t *before, *first, *second;
    struct tolerance tolerance;
    const struct bitmap *excused; /* offsets of scalars that are no difference; or NULL */
};

/* Goes through the scalars of a view that differ by more than the tolerance. */
struct mismatches {
    const struct view *view;
    const struct results *results;
    double typical;
    struct allowance allowance[SCALARS];
    size_t next;
};

void mismatches_start(struct mismatches *walk, const struct view *view,
                      const struct results *results);
bool mismatches_next(struct mismatches *walk, struct spot *spot);

/* Counts are of scalars, unless they say otherwise. */
struct difference {
    const struct view *view;
    size_t elements, scalars;
    struct bitmap marks; /* the elements that differ, counted from the view's first */
    struct spot first;
    struct spot widest; /* the finite pair that is furthest apart, if `widest_gap` is not 0 */
    double widest_gap, typical;
    struct spot first_special; /* with a NaN or an infinity, if there are `specials` */
    size_t specials;
    bool one_lane;                            /* all are the same scalar of their elements */
    size_t first_unwritten, second_unwritten; /* as they were before, in that result */
    size_t first_zero, second_zero;
    size_t negated;
    size_t rounded;   /* integers that are as near as rounded floats would be */
    double ratio;     /* second / first, if that is the same for all; else 0 */
    bool reordered;   /* both hold the same values, in other places */
    bool like_floats; /* its type is unknown, and read as floats or doubles the results agree */
};

/* False, and nothing to free, if the results agree there. */
bool difference_measure(const struct view *view, const struct results *results,
                        struct difference *difference);
void difference_free(struct difference *difference);
bool results_agree(const struct view *view, const struct results *results);
