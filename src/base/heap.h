/* A binary min-heap of (key, index), for merging sorted sequences. */
#pragma once

#include "base/map.h"

struct heap_item {
    uint64_t key;
    size_t index;
};

typedef VECTOR(struct heap_item) heap_t;

bool heap_push(heap_t *heap, uint64_t key, size_t index); /* false if memory runs out */
void heap_pop(heap_t *heap);
void heap_sink(heap_t *heap);

/* Gives the smallest item a new key. */
static inline void heap_advance(heap_t *heap, uint64_t key)
{
    heap->item[0].key = key;
    if (heap->count > 1)
        heap_sink(heap);
}
