#include "model/allocations.h"

#include <search.h>

#include "base/must.h"
#include "reader/schema.h"

/* Those that overlap are equal. */
static int address_order(const void *left, const void *right)
{
    const struct allocation *a = left;
    const struct allocation *b = right;
    if (a->start < b->start)
        return b->start - a->start < a->size ? 0 : -1;
    return a->start - b->start < LARGER(b->size, 1) ? 0 : 1;
}

static struct allocation *find_overlap(const struct allocations *allocations,
                                       const struct allocation *range)
{
    struct allocation *const *found = tfind(range, &allocations->tree, address_order);
    return found ? *found : NULL;
}

struct allocation *allocations_find(const struct allocations *allocations, uint64_t address)
{
    return find_overlap(allocations, &(struct allocation){.start = address, .size = 1});
}

static void forget(struct allocations *allocations, struct allocation *old)
{
    struct allocation *last = allocations->list.item[--allocations->list.count];
    last->index = old->index;
    allocations->list.item[old->index] = last;
    tdelete(old, &allocations->tree, address_order);
    free(old);
}

static enum allocation_home home_of(const struct api_call *creator)
{
    if (strcmp(creator->name, "clHostMemAllocINTEL") == 0)
        return HOME_HOST;
    return strcmp(creator->name, "clDeviceMemAllocINTEL") == 0 ? HOME_DEVICE : HOME_SHARED;
}

void allocations_add(struct allocations *allocations, const struct call *call)
{
    struct allocation *fresh = must_have(malloc(sizeof *fresh));
    *fresh = (struct allocation){
        .start = call->result,
        .size = call_number(call, PARAM(size)),
        .serial = ++allocations->serial,
        .creator = call->is,
        .caller = call->caller,
        .home = home_of(call->is),
        .fine_grained = call_number(call, PARAM(flags)) & CL_MEM_SVM_FINE_GRAIN_BUFFER,
    };
    for (struct allocation *old; (old = find_overlap(allocations, fresh));)
        forget(allocations, old);
    fresh->index = allocations->list.count;
    *MUST_ADD(&allocations->list) = fresh;
    must(tsearch(fresh, &allocations->tree, address_order));
}

/* With a callback, clEnqueueSVMFree leaves the freeing to that. */
int allocations_freed_by(const struct call *call)
{
    if (call_number(call, PARAM(callback)))
        return -1;
    return api_param_index(call->is, call_has(call, PARAM(ptrs)) ? PARAM(ptrs) : PARAM(ptr));
}

static void count_frees(struct allocations *allocations, const struct call *call, bool begun)
{
    int at = allocations_freed_by(call);
    for (size_t k = 0; at >= 0 && k < call_length(call, at); k++) {
        struct allocation *allocation = allocations_find(allocations, call_item(call, at, k));
        if (!allocation || allocation->start != call_item(call, at, k))
            continue;
        if (begun)
            allocation->frees++;
        else if (allocation->frees)
            allocation->frees--;
    }
}

void allocations_begin_free(struct allocations *allocations, const struct call *call)
{
    count_frees(allocations, call, true);
}

void allocations_undo_free(struct allocations *allocations, const struct call *call)
{
    count_frees(allocations, call, false);
}

void allocations_free(struct allocations *allocations)
{
    tdestroy(allocations->tree, free);
    VECTOR_FREE(&allocations->list);
}
