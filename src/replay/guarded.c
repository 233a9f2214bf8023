#include "replay/guarded.h"

#include "base/must.h"

static size_t guard_size(const struct captured_region *region)
{
    return region_is_guarded(region) ? GUARD_SIZE : 0;
}

/* The poison is a NaN of any width. Each region has its own, so that a copy from one guard to
 * another shows. */
static void fill_guard(uint8_t *to, size_t guard, size_t poisoned)
{
    bool is_poisoned = poisoned == EVERY_GUARD || poisoned == guard;
    memset(to, is_poisoned ? UINT8_MAX : 0, GUARD_SIZE);
    for (size_t i = 0; is_poisoned && i < GUARD_SIZE; i += 2)
        to[i] = (uint8_t)(0xf0 + guard / 2 % 15);
}

/* Each argument becomes a part of a larger region. */
static void widen(struct captured_launch *wide, const struct captured_launch *launch)
{
    const struct captured_launch earlier = *wide;
    *wide = *launch;
    wide->regions = earlier.regions;
    wide->arguments = earlier.arguments;
    wide->regions.count = 0;
    wide->arguments.count = 0;
    FOR_EACH (region, &launch->regions) {
        struct captured_region *copy = MUST_ADD(&wide->regions);
        *copy = *region;
        copy->size += 2 * guard_size(region);
    }
    FOR_EACH (argument, &launch->arguments) {
        struct captured_argument *copy = MUST_ADD(&wide->arguments);
        *copy = *argument;
        if (argument->kind == ARGUMENT_MEMORY)
            copy->offset += guard_size(&launch->regions.item[argument->region]);
    }
}

static void fill_input(const struct replay *replay, size_t poisoned, uint8_t *to)
{
    const uint8_t *from = replay_bytes(&replay->before);
    for (size_t i = 0; i < replay->launch->regions.count; i++) {
        const struct captured_region *region = &replay->launch->regions.item[i];
        size_t guard = guard_size(region);
        size_t size = (size_t)region->size;
        if (guard) {
            fill_guard(to, 2 * i, poisoned);
            fill_guard(to + guard + size, 2 * i + 1, poisoned);
        }
        memcpy(to + guard, from, size);
        to += size + 2 * guard;
        from += size;
    }
}

/* The guard lies `at` this offset in the wider memory, and at `origin` from its region's start. */
static void look_at_guard(struct guarded *guarded, size_t region, size_t at, int64_t origin)
{
    const uint8_t *before = replay_bytes(&guarded->input) + at;
    const uint8_t *after = replay_bytes(&guarded->output) + at;
    if (memcmp(before, after, GUARD_SIZE) == 0)
        return;
    int64_t first = 0;
    int64_t last = GUARD_SIZE - 1;
    while (before[first] == after[first])
        first++;
    while (before[last] == after[last])
        last--;
    *MUST_ADD(&guarded->breaches) = (struct breach){region, origin + first, origin + last};
}

static void take_output(struct guarded *guarded, uint8_t *to)
{
    const struct captured_launch *launch = guarded->replay->launch;
    for (size_t i = 0, at = 0; i < launch->regions.count; i++) {
        size_t guard = guard_size(&launch->regions.item[i]);
        size_t size = (size_t)launch->regions.item[i].size;
        if (guard) {
            look_at_guard(guarded, i, at, -GUARD_SIZE);
            look_at_guard(guarded, i, at + guard + size, (int64_t)size);
        }
        to = mempcpy(to, replay_bytes(&guarded->output) + at + guard, size);
        at += size + 2 * guard;
    }
}

struct run guarded_run(struct guarded *guarded, size_t poisoned, struct text *result)
{
    const struct replay *replay = guarded->replay;
    widen(&guarded->launch, replay->launch);
    const struct replay wide = {&guarded->launch, replay->outline,
                                .size = memory_size(&guarded->launch)};
    fill_input(replay, poisoned, replay_room(&wide, &guarded->input));
    guarded->breaches.count = 0;
    const struct run run =
        replay_run(&wide, guarded->worker, "", &guarded->input, &guarded->output);
    if (run.end == RUN_DONE)
        take_output(guarded, replay_room(replay, result));
    return run;
}

void guarded_free(struct guarded *guarded)
{
    VECTOR_FREE(&guarded->breaches);
    VECTOR_FREE(&guarded->launch.regions);
    VECTOR_FREE(&guarded->launch.arguments);
    text_free(&guarded->input);
    text_free(&guarded->output);
}
