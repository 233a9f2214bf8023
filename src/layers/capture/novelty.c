#include "layers/capture/novelty.h"

#include "layers/capture/allocations.h"

enum { LARGEST_MEMORY = 16 << 20, DIMENSIONS = 3 };

static bool is_full(const struct shapes *seen)
{
    return seen->hash[SHAPES_KEPT - 1];
}

/* Returns whether it is new, and there was room for it. */
static bool remember(struct shapes *seen, uint64_t hash)
{
    hash |= 1;
    for (size_t i = 0; i < SHAPES_KEPT; i++) {
        uint64_t found = seen->hash[i];
        if (!found && atomic_compare_exchange_strong(&seen->hash[i], &found, hash))
            return true;
        if (found == hash)
            return false;
    }
    return false;
}

static uint64_t hash_work(const struct launch_call *call)
{
    const struct api_name names[] = {PARAM(offset), PARAM(global), PARAM(local)};
    uint64_t dimensions = command_word(call->id, call->word, PARAM(dims));
    uint64_t hash = 0;
    for (size_t i = 0; i < LENGTH(names) && dimensions <= DIMENSIONS; i++) {
        const size_t *sizes = generic_pointer(command_word(call->id, call->word, names[i]));
        if (sizes)
            hash = hash_bytes(hash + i, sizes, (size_t)dimensions * sizeof *sizes);
    }
    return hash;
}

bool novelty_take(const struct launch_call *call)
{
    struct kernel_past *past = call->kernel->past;
    if (is_full(&past->sizes) && is_full(&past->scalars))
        return false;
    uint64_t sizes = hash_work(call);
    uint64_t scalars = 0;
    uint64_t memory = 0;
    FOR_EACH (argument, &call->kernel->arguments) {
        const struct memory *buffer =
            argument->way == SET_MEMORY ? memories_find(argument->target) : NULL;
        struct shared_allocation allocation = {0};
        if (argument->way == SET_POINTER)
            allocations_look_up(argument->target, &allocation);
        size_t size = buffer ? buffer->size : allocation.size;
        memory += size;
        sizes = hash_number(sizes, size);
        if (argument->way == SET_VALUE)
            scalars = hash_bytes(scalars, argument->value.data, argument->value.size);
    }
    if (memory > LARGEST_MEMORY)
        return false;
    bool has_new_sizes = remember(&past->sizes, sizes);
    return remember(&past->scalars, scalars) || has_new_sizes;
}
