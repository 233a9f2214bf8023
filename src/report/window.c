#include "report/window.h"

/* A program may put a number in each name. */
enum { NAMES_LIMIT = 4096, PATHS_LIMIT = 1 << 16 };
#define OTHER_NAMES "(further names)"

static struct range_stack *stack_of(const struct window *window, pid_t thread)
{
    FOR_EACH (stack, &window->stacks)
        if (stack->thread == thread)
            return stack;
    return NULL;
}

uint32_t window_path(const struct window *window, pid_t thread)
{
    const struct range_stack *stack = stack_of(window, thread);
    return stack && stack->open.count ? stack->open.item[stack->open.count - 1].path : 0;
}

static uint32_t range_named(struct window *window, const struct value *given)
{
    TEXT(text);
    text_add(&text, given->data, value_size(given));
    const char *name = text_get(&text);
    bool is_chosen = window->range && strcmp(name, window->range) == 0;
    if (window->ranges.count >= NAMES_LIMIT && !is_chosen &&
        map_get(&window->range_index, hash_string(0, name)) == MAP_NONE)
        name = OTHER_NAMES;
    uint32_t at = must_index(&window->range_index, hash_string(0, name), window->ranges.count);
    if (at == window->ranges.count)
        MUST_ADD(&window->ranges)->name = keep_string(name);
    return at;
}

static uint32_t path_to(struct window *window, uint32_t outer, uint32_t range)
{
    MUST_AT(&window->paths, 0);
    if (window->paths.count >= PATHS_LIMIT)
        outer = 0;
    uint32_t at =
        must_index(&window->path_index, ((uint64_t)outer << 32 | range) + 1, window->paths.count);
    if (at < window->paths.count)
        return at;
    bool repeats_name = false;
    for (uint32_t each = outer; each && !repeats_name; each = window->paths.item[each].outer)
        repeats_name = window->paths.item[each].range == range;
    *MUST_ADD(&window->paths) = (struct range_path){outer, range, repeats_name};
    return at;
}

static bool is_chosen(const struct window *window, uint32_t path)
{
    return window->range &&
           strcmp(window->ranges.item[window->paths.item[path].range].name, window->range) == 0;
}

static void push(struct window *window, const struct open_call *open)
{
    uint32_t path =
        path_to(window, window_path(window, open->thread), range_named(window, open->call.arg));
    struct range_stack *stack = stack_of(window, open->thread);
    FOR_EACH (idle, &window->stacks)
        stack = stack || idle->open.count ? stack : idle;
    stack = stack ? stack : MUST_ADD(&window->stacks);
    stack->thread = open->thread;
    *MUST_ADD(&stack->open) = (struct open_range){path, open->call.end};
    window->depth += is_chosen(window, path);
    window->has_seen_range |= window->depth > 0;
}

static void pop(struct window *window, struct range_stack *stack, uint64_t ns)
{
    const struct open_range ended = stack->open.item[--stack->open.count];
    const struct range_path *path = &window->paths.item[ended.path];
    uint64_t inside = window_share(window, ended.since, ns);
    if (!path->repeats_name && (inside || window_holds(window, ns)))
        histogram_add(&window->ranges.item[path->range].time, inside);
    window->depth -= is_chosen(window, ended.path);
}

void window_take_range(struct window *window, const struct open_call *open)
{
    struct range_stack *stack = stack_of(window, open->thread);
    if (open->call.is->role == ROLE_PUSH)
        push(window, open);
    else if (stack && stack->open.count)
        pop(window, stack, open->call.start);
}

void window_end_process(struct window *window, uint64_t ns)
{
    FOR_EACH (stack, &window->stacks) {
        while (stack->open.count)
            pop(window, stack, ns);
        VECTOR_FREE(&stack->open);
    }
    window->stacks.count = 0;
}

void window_count(struct window *window, uint32_t path, const struct range_total *more)
{
    for (; path; path = window->paths.item[path].outer) {
        struct range_total *range = &window->ranges.item[window->paths.item[path].range];
        if (window->paths.item[path].repeats_name)
            continue;
        range->launches += more->launches;
        range->transfers += more->transfers;
        range->bytes += more->bytes;
        range->device_ns += more->device_ns;
    }
}

ORDER(range_order, range_total, COMPARE(b->time.total, a->time.total))

void window_settle(struct window *window)
{
    size_t kept = 0;
    FOR_EACH (range, &window->ranges)
        if (range->time.count)
            window->ranges.item[kept++] = *range;
    window->ranges.count = kept;
    VECTOR_SORT(&window->ranges, range_order);
}

void window_free(struct window *window)
{
    FOR_EACH (range, &window->ranges)
        histogram_free(&range->time);
    VECTOR_FREE(&window->ranges);
    VECTOR_FREE(&window->paths);
    VECTOR_FREE(&window->stacks);
    map_free(&window->range_index);
    map_free(&window->path_index);
}
