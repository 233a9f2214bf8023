#include "base/heap.h"

static bool precedes(const struct heap_item *a, const struct heap_item *b)
{
    return a->key != b->key ? a->key < b->key : a->index < b->index;
}

bool heap_push(heap_t *heap, uint64_t key, size_t index)
{
    const struct heap_item *last = VECTOR_ADD(heap);
    if (!last)
        return false;
    const struct heap_item new = {key, index};
    size_t at = heap->count - 1;
    for (; at && precedes(&new, &heap->item[(at - 1) / 2]); at = (at - 1) / 2)
        heap->item[at] = heap->item[(at - 1) / 2];
    heap->item[at] = new;
    return true;
}

void heap_sink(heap_t *heap)
{
    const struct heap_item top = heap->item[0];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && precedes(&heap->item[child + 1], &heap->item[child]);
        if (!precedes(&heap->item[child], &top))
            break;
        heap->item[at] = heap->item[child];
    }
    heap->item[at] = top;
}

void heap_pop(heap_t *heap)
{
    heap->item[0] = heap->item[--heap->count];
    heap_sink(heap);
}
