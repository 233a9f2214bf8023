#include "layers/capture/allocations.h"

#include "layers/capture/books.h"
#include "layers/generic.h"

static const union layer_table *next;
static VECTOR(struct shared_allocation) all; /* by address */

/* How many start at or before the address. */
static size_t count_up_to(uintptr_t address)
{
    size_t low = 0;
    for (size_t high = all.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (all.item[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const struct shared_allocation *around(uintptr_t address)
{
    size_t count = count_up_to(address);
    const struct shared_allocation *last = count ? &all.item[count - 1] : NULL;
    return last && address - last->start <= last->size ? last : NULL;
}

static void add(struct shared_allocation fresh)
{
    KEEP_ERRNO;
    books_open();
    size_t at = count_up_to(fresh.start);
    if (VECTOR_PUSH(&all, fresh)) {
        memmove(&all.item[at + 1], &all.item[at], (all.count - 1 - at) * sizeof fresh);
        all.item[at] = fresh;
    }
    books_close();
}

static void forget(uintptr_t start)
{
    books_open();
    size_t count = count_up_to(start);
    if (count && all.item[count - 1].start == start)
        memmove(&all.item[count - 1], &all.item[count], (all.count-- - count) * sizeof *all.item);
    books_close();
}

static uint64_t pass(enum api_id id, const uint64_t *word)
{
    const struct api_call *is = &api_calls[id];
    if (is->role == ROLE_FREE)
        forget((uintptr_t)word[api_param_index(is, PARAM(ptr))]);
    uint64_t result = generic_call(next, id, word);
    bool is_svm = id == API_clSVMAlloc;
    if (is->role == ROLE_ALLOC && result)
        add((struct shared_allocation){(uintptr_t)result,
                                       (size_t)word[api_param_index(is, PARAM(size))],
                                       is_svm ? REGION_SVM : REGION_USM,
                                       is_svm ? word[api_param_index(is, PARAM(flags))] : 0});
    return result;
}

#define WRAPPED_ROLES (API_FLAG(ROLE_ALLOC) | API_FLAG(ROLE_FREE))
#define WRAPPED(id, word, from) pass(id, word)
#include "layers/wrappers.def"

void allocations_start(union layer_table *table, const union layer_table *below)
{
    next = below;
    for (enum api_id id = 0; id < API_CALLS; id++)
        if (api_has_role(&api_calls[id], WRAPPED_ROLES) && id != API_clEnqueueSVMFree)
            table->slot[id] = wrapper_for(id);
}

void allocations_note_free(const uint64_t *word)
{
    int at = api_param_index(&api_calls[API_clEnqueueSVMFree], PARAM(ptrs));
    void *const *pointers = generic_pointer(word[at]);
    for (size_t i = 0; pointers && i < word[at - 1]; i++)
        forget((uintptr_t)pointers[i]);
}

bool allocations_look_up(const void *address, struct shared_allocation *found)
{
    books_open();
    const struct shared_allocation *one = around((uintptr_t)address);
    if (one)
        *found = *one;
    books_close();
    return one;
}

bool allocations_are_pointed_at(const uint8_t *data, size_t size)
{
    bool found = false;
    books_open();
    for (size_t at = 0; all.count && !found && at + sizeof(uintptr_t) <= size;
         at += sizeof(uintptr_t)) {
        uintptr_t address;
        memcpy(&address, data + at, sizeof address);
        found = address >= all.item[0].start && around(address);
    }
    books_close();
    return found;
}
