/* SVM and Intel's unified memory, by address. A freed allocation is remembered until its addresses
 * are given out again. */
#pragma once

#include "format/call.h"

enum allocation_home { HOME_SHARED, HOME_HOST, HOME_DEVICE };

struct allocation {
    uint64_t start, size;
    uint64_t serial; /* from 1 */
    const struct api_call *creator;
    uint64_t caller;
    enum allocation_home home;
    bool fine_grained; /* the host needs no mapping to use it */
    uint32_t frees;    /* that have begun and not failed */
    size_t index;      /* in the list */
};

struct allocations {
    void *tree; /* of <search.h> */
    VECTOR(struct allocation *) list;
    uint64_t serial;
};

/* For a call of ROLE_ALLOC that succeeded. */
void allocations_add(struct allocations *allocations, const struct call *call);
/* The one that holds the address, freed or not; or NULL. */
struct allocation *allocations_find(const struct allocations *allocations, uint64_t address);
/* The parameter with the addresses that a call of ROLE_FREE frees by itself, or -1. */
int allocations_freed_by(const struct call *call);
/* Such a call has begun, or has failed. */
void allocations_begin_free(struct allocations *allocations, const struct call *call);
void allocations_undo_free(struct allocations *allocations, const struct call *call);
void allocations_free(struct allocations *allocations);
