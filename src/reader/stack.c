#include "reader/stack.h"

#include "base/must.h"

struct open_call *stack_grow(struct stack *stack, uint32_t *indexes)
{
    struct open_call *spare = must_have(calloc(1, sizeof *spare));
    spare->index = (*indexes)++;
    spare->outer = stack->innermost;
    if (spare->outer)
        spare->outer->inner = spare;
    else
        stack->outermost = spare;
    return spare;
}

struct open_call *stack_drop_outermost(struct stack *stack)
{
    struct open_call *open = stack->outermost;
    if (open == stack->innermost)
        return stack_pop(stack);
    stack->outermost = open->inner;
    stack->outermost->outer = NULL;
    stack->depth--;
    /* It becomes the first spare entry. */
    open->outer = stack->innermost;
    open->inner = stack->innermost->inner;
    open->outer->inner = open;
    if (open->inner)
        open->inner->outer = open;
    return open;
}

void stack_clear(struct stack *stack)
{
    stack->innermost = NULL;
    stack->depth = 0;
}

static void copy_data(struct open_call *open)
{
    struct value *arg = open->call.arg;
    size_t size = 1;
    for (size_t i = 0; i < open->call.is->count; i++)
        size += value_size(&arg[i]);
    open->copy = must_have(malloc(size));
    uint8_t *at = open->copy;
    for (size_t i = 0; i < open->call.is->count; i++)
        if (arg[i].data) {
            arg[i].data = memcpy(at, arg[i].data, value_size(&arg[i]));
            at += arg[i].number;
        }
}

void stack_copy_data(const struct stack *stack)
{
    FOR_EACH_IN_STACK (open, stack)
        if (!open->copy)
            copy_data(open);
}

void stack_free(struct stack *stack)
{
    while (stack->outermost) {
        struct open_call *open = stack->outermost;
        stack->outermost = open->inner;
        free(open->copy);
        free(open);
    }
    stack_clear(stack);
}
