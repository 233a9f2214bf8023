/* One thread's calls that have begun and not ended. They nest through callbacks. */
#pragma once

#include <sys/types.h>

#include "reader/schema.h"

/* A call from its start to its end. Its data stays valid for that long. */
struct open_call {
    struct call call;
    const struct call_layout *layout;
    pid_t thread;
    /* Small, and unique among its process's open calls, for arrays that are kept beside them. */
    uint32_t index;
    bool in_callback; /* it has called the program back, and waits for that to return */
    uint64_t resumed; /* when it began, or when its last callback returned */
    uint64_t callers[CALLERS_KEPT]; /* beyond call.caller */
    size_t caller_count;

    uint8_t *copy; /* of its data, once its chunk is gone */
    struct open_call *outer, *inner;
};

/* A chain whose entries are reused: those past `innermost` are spare. */
struct stack {
    struct open_call *outermost;
    struct open_call *innermost; /* NULL if no call is open */
    size_t depth;
};

#define FOR_EACH_IN_STACK(each, stack) \
    for (struct open_call * (each) = (stack)->innermost ? (stack)->outermost : NULL; (each); \
         (each) = (each) == (stack)->innermost ? NULL : (each)->inner)

struct open_call *stack_grow(struct stack *stack, uint32_t *indexes);

/* The entry that stack_push will open. `indexes` counts the entries of all the process's stacks. */
static inline struct open_call *stack_spare(struct stack *stack, uint32_t *indexes)
{
    struct open_call *spare = stack->innermost ? stack->innermost->inner : stack->outermost;
    if (UNLIKELY(!spare))
        return stack_grow(stack, indexes);
    if (UNLIKELY(spare->copy)) {
        free(spare->copy);
        spare->copy = NULL;
    }
    return spare;
}

static inline void stack_push(struct stack *stack, struct open_call *spare)
{
    stack->innermost = spare;
    stack->depth++;
}

/* Both return the call, which stays valid until the next stack_spare. */
static inline struct open_call *stack_pop(struct stack *stack)
{
    struct open_call *open = stack->innermost;
    stack->innermost = open->outer;
    stack->depth--;
    return open;
}
struct open_call *stack_drop_outermost(struct stack *stack);

void stack_clear(struct stack *stack);
/* Makes the open calls independent of the memory that they were read from. */
void stack_copy_data(const struct stack *stack);
void stack_free(struct stack *stack);
