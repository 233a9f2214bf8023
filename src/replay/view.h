/* A launch's memory as its kernel sees it: each byte under the name and type of one argument. */
#pragma once

#include "replay/memory.h"
#include "source/outline.h"

/* Offsets count from the start of the launch's memory (memory.h). */
struct view {
    size_t argument;
    const char *name; /* of the argument, or "" */
    const struct element *type;
    size_t start, end;
    size_t origin; /* of element 0. It lies after `start` if an SVM pointer can reach back. */
    const struct captured_image *image; /* or NULL */
    bool is_input;                      /* the kernel has promised not to write to it */
};

typedef VECTOR(struct view) views_t;

/* One scalar of a view. */
struct spot {
    size_t offset;
    int64_t index; /* of its element */
    const struct field *field;
    size_t lane;
};

/* What the program's source says of the kernel; NULL if there is no source, or it does not fit the
 * launch. Each program is read once. */
const struct kernel_outline *view_outline(const struct captured_launch *launch);
/* The argument as a kernel's parameter. `outline` may be NULL. */
struct parameter view_parameter(const struct captured_launch *launch,
                                const struct kernel_outline *outline, size_t argument);
/* Replaces `views` with the launch's. Where arguments overlap, one that may be written wins. */
void views_find(const struct captured_launch *launch, const struct kernel_outline *outline,
                views_t *views);
/* The elements that lie in it, wholly or in part. */
size_t view_length(const struct view *view);
int64_t view_first_index(const struct view *view);
/* Finds the first scalar at or after the offset `*next`, and moves that past it. With two memories,
 * scalars that are the same in both are passed over; so is padding. */
bool view_next(const struct view *view, const uint8_t *one, const uint8_t *other, size_t *next,
               struct spot *spot);
