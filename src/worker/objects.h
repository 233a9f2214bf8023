/* The memory objects and samplers of one launch. */
#pragma once

#include "base/map.h"
#include "worker/target.h"

/* Where a region lives on the device: in a memory object or in SVM. */
struct home {
    cl_mem memory;
    uint8_t *svm;
    size_t lead; /* bytes before the region in a buffer, so that its sub-buffers are aligned */
};

struct launch_objects {
    const struct target *target;
    const struct captured_launch *launch;
    VECTOR(struct home) homes; /* by region */
    VECTOR(cl_mem) memories;
    VECTOR(cl_sampler) samplers;
};

/* Creates them with the contents of `block` (replay/memory.h), and sets every argument. */
bool objects_create(struct launch_objects *objects, cl_kernel kernel, uint8_t *block,
                    struct text *reason);
bool objects_read(const struct launch_objects *objects, uint8_t *block, struct text *reason);
void objects_release(struct launch_objects *objects);
