/* The mappings that have not been taken back. */
#pragma once

#include "model/object.h"

struct mapping {
    uint64_t pointer;
    const struct model_object *memory; /* NULL for SVM */
    uint32_t generation, number;       /* of that */
    uint64_t allocation;               /* the serial of the SVM allocation, or 0 */
    uint64_t offset, size, caller;     /* of the first map call */
    bool writes;                       /* it lets the host write */
    bool pinned;                       /* as its buffer is */
    uint64_t count;                    /* of map calls that gave this pointer, less the unmaps */
};

struct mappings {
    struct map index;
    VECTOR(struct mapping) list;
};

/* A mapping is known by its pointer, memory, generation and allocation. */
void mappings_add(struct mappings *mappings, const struct mapping *mapping);
/* False if it was not open. */
bool mappings_take_back(struct mappings *mappings, const struct mapping *mapping);
void mappings_free(struct mappings *mappings);
