/* What each program was made from and built with. */
#pragma once

#include "format/captured.h"
#include "layers/layer.h"

/* A built program, encoded (write.h). It never changes but for the last two fields, which are for
 * the holder of the baton. */
struct recipe {
    atomic_int users;
    struct text bytes;
    size_t units_at, units; /* where they begin in the bytes, and how many there are */
    bool enqueues_kernels;
    bool may_have_variables; /* at program scope, by its language version */
    struct content content;
    unsigned file; /* that has the content, or 0 */
};

void programs_start(union layer_table *table, const union layer_table *next);
/* A reference to what the program is on that device; NULL if that is not known. */
struct recipe *programs_recipe(cl_program program, cl_device_id device);
void recipe_release(struct recipe *recipe); /* may be NULL */
