/* When two numbers count as the same result.
 *
 * Integers must be equal. Floats may differ by a fraction of their size. A result near zero is
 * mostly what cancellation left of larger numbers, so they may also differ by a smaller fraction of
 * the typical size in their buffer. A NaN or an infinity agrees only with its like.
 */
#pragma once

#include "replay/view.h"

/* How exactly OpenCL pins down what a kernel computes. */
enum accuracy {
    ACCURACY_FULL,
    ACCURACY_RELAXED,  /* native_ or half_ functions, or -cl-fast-relaxed-math */
    ACCURACY_FILTERED, /* linear filters of images, whose weights have 8 bits on GPUs */
    ACCURACIES
};

struct tolerance {
    enum accuracy accuracy;
    bool is_given;
    double given; /* by --tolerance, in place of the default fraction */
};

/* For one scalar type: |a - b| may reach `relative` * max(|a|, |b|) + `absolute`. */
struct allowance {
    double relative, absolute;
};

/* `changes` are those of --against-options; `outline` may be NULL. */
enum accuracy tolerance_accuracy(const struct captured_launch *launch,
                                 const struct kernel_outline *outline, const char *changes);
/* The median size, within a factor of two, of the non-zero values that the launch wrote in the
 * view; if it changed none, of all. */
double tolerance_typical(const struct view *view, const uint8_t *before, const uint8_t *after);
struct allowance tolerance_allowance(const struct tolerance *tolerance, enum scalar scalar,
                                     double typical);
/* Whether less is allowed than by default. */
bool tolerance_is_strict(const struct tolerance *tolerance, enum scalar scalar);
bool tolerance_accepts(struct allowance allowance, enum scalar scalar, const uint8_t *one,
                       const uint8_t *other);
