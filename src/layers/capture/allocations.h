/* SVM and Intel's unified memory, by address. */
#pragma once

#include "format/captured.h"
#include "layers/layer.h"

struct shared_allocation {
    uintptr_t start;
    size_t size;
    enum region_kind kind;
    cl_svm_mem_flags flags;
};

void allocations_start(union layer_table *table, const union layer_table *next);
/* For clEnqueueSVMFree, which is a command. */
void allocations_note_free(const uint64_t *word);
/* The one that holds the address, or ends at it. */
bool allocations_look_up(const void *address, struct shared_allocation *found);
/* Whether any aligned word of the data is an address in one. */
bool allocations_are_pointed_at(const uint8_t *data, size_t size);
