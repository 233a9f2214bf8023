#include "replay/unwritten.h"

#include <inttypes.h>

#include "base/must.h"

#define ANY_ARGUMENT SIZE_MAX
enum { BLOCK = 4096 };

/* One makes NaNs and -1, and the other plain numbers. */
static const uint8_t poisons[] = {0xff, 0x3d};

static struct leftover *leftover_of(struct unwritten *unwritten, const struct blank *blank)
{
    size_t at = must_index(&unwritten->index, blank->root, unwritten->leftovers.count);
    if (at == unwritten->leftovers.count)
        *MUST_ADD(&unwritten->leftovers) = (struct leftover){.unwritten.range[0].end = UINT64_MAX};
    return &unwritten->leftovers.item[at];
}

static size_t size_of(const struct hole *hole)
{
    return (size_t)byte_range_size(hole->bytes);
}

/* Sets the holes of one argument, or with ANY_ARGUMENT those of all. */
static void fill(const struct unwritten *unwritten, struct replay *replay, size_t only,
                 uint8_t byte)
{
    FOR_EACH (hole, &unwritten->holes)
        if (only == ANY_ARGUMENT || only == hole->blank->argument)
            memset(replay->before.data + hole->start, byte, size_of(hole));
}

/* If a writer was not run again, it may have written anything. */
void unwritten_begin(struct unwritten *unwritten, struct replay *replay,
                     const launch_blanks_t *blanks)
{
    unwritten->blanks = *blanks;
    unwritten->holes.count = 0;
    FOR_EACH (blank, blanks) {
        struct leftover *left = leftover_of(unwritten, blank);
        size_t start = 0;
        if (!memory_locate(replay->launch, blank->argument, blank->bytes.start - blank->origin,
                           byte_range_size(blank->bytes), &start))
            left->unwritten = (struct byte_ranges){0};
        for (size_t i = 0; i < RANGES_KEPT && left->writers == blank->writers; i++) {
            const struct byte_range bytes =
                byte_range_common(blank->bytes, left->unwritten.range[i]);
            if (byte_range_size(bytes))
                *MUST_ADD(&unwritten->holes) =
                    (struct hole){blank, bytes, start + (size_t)(bytes.start - blank->bytes.start)};
        }
    }
    fill(unwritten, replay, ANY_ARGUMENT, 0);
}

static enum run_end run_poisoned(const struct unwritten *unwritten, struct inquiry *all,
                                 size_t argument, uint8_t poison)
{
    fill(unwritten, &all->replay, argument, poison);
    enum run_end end = guarded_run(&all->guarded, NO_GUARD, &all->scratch).end;
    fill(unwritten, &all->replay, argument, 0);
    return end;
}

/* Whether that run's results are others than with zeros. Those that are just the poison, left or
 * copied, are not, and are made zeros again in `scratch`. */
static bool has_mattered(struct inquiry *all, enum run_end end, uint8_t poison)
{
    if (end != RUN_DONE) {
        memcpy(replay_room(&all->replay, &all->scratch), all->plain.data, all->plain.size);
        return end != RUN_REFUSED;
    }
    uint8_t *result = (uint8_t *)all->scratch.data;
    const uint8_t *plain = replay_bytes(&all->plain);
    bool has_changed = false;
    for (size_t start = 0; start < all->scratch.size; start += BLOCK) {
        size_t size = SMALLER(all->scratch.size - start, BLOCK);
        if (memcmp(result + start, plain + start, size) == 0)
            continue;
        for (size_t i = start; i < start + size; i++)
            result[i] = result[i] == poison && !plain[i] ? 0 : result[i];
        has_changed |= memcmp(result + start, plain + start, size) != 0;
    }
    return has_changed;
}

static bool matters(const struct unwritten *unwritten, struct inquiry *all, size_t argument,
                    uint8_t poison)
{
    return has_mattered(all, run_poisoned(unwritten, all, argument, poison), poison);
}

static void report(struct inquiry *all, const struct hole *hole)
{
    const struct blank *blank = hole->blank;
    struct finding *finding = inquiry_accuse(all, FINDING_UNWRITTEN, blank->argument);
    if (!finding)
        return;
    const char *result = inquiry_changed_text(all);
    finding->message =
        keep_format("%s reads %s before anything has written it, and that reaches a result",
                    inquiry_name(all), inquiry_argument_text(&all->replay, blank->argument));
    finding->detail = keep_format(
        "bytes %" PRIu64 " to %" PRIu64 " are unwritten, and %s depends on what they hold\n"
        "the buffer was created by %s\n",
        hole->bytes.start - blank->origin, hole->bytes.end - blank->origin - 1,
        result ? result : "whether the launch ends", site_text(&blank->created));
    finding->fix =
        "fill it first, as with clEnqueueFillBuffer: new memory need not hold zeros, and "
        "0 times a NaN is no 0";
}

static void find_culprits(const struct unwritten *unwritten, struct inquiry *all, uint8_t poison)
{
    for (int i = 0; i < REPEATS; i++)
        if (!inquiry_gives(all, NO_GUARD, &all->plain) ||
            !matters(unwritten, all, ANY_ARGUMENT, poison)) {
            inquiry_omit(all, VARIES);
            return;
        }
    FOR_EACH (hole, &unwritten->holes)
        if ((hole == unwritten->holes.item || hole[-1].blank->argument != hole->blank->argument) &&
            matters(unwritten, all, hole->blank->argument, poison))
            report(all, hole);
}

/* With the results of a poisoned run in `scratch`. */
static void note_left(struct leftover *left, const struct hole *hole, const struct inquiry *all,
                      uint8_t poison)
{
    const uint8_t *poisoned = replay_bytes(&all->scratch) + hole->start;
    const uint8_t *plain = replay_bytes(&all->plain) + hole->start;
    uint64_t origin = hole->bytes.start;
    byte_ranges_remove(&left->unwritten, hole->bytes);
    for (size_t start = 0, size = size_of(hole); start < size; start++) {
        const uint8_t *found = memchr(poisoned + start, poison, size - start);
        start = found ? (size_t)(found - poisoned) : size;
        size_t end = start;
        while (end < size && poisoned[end] == poison && !plain[end])
            end++;
        if (end > start)
            byte_ranges_add(&left->unwritten, (struct byte_range){origin + start, origin + end});
        start = end;
    }
}

static void count_as_writer(struct unwritten *unwritten)
{
    FOR_EACH (blank, &unwritten->blanks) {
        struct leftover *left = leftover_of(unwritten, blank);
        if (blank->may_write && left->writers == blank->writers)
            left->writers++;
    }
}

/* A launch that depends on its holes does not count as run again, so it is blamed alone. */
void unwritten_look_for_reads(struct unwritten *unwritten, struct inquiry *all)
{
    for (size_t k = 0; unwritten->holes.count && k < LENGTH(poisons); k++) {
        enum run_end end = run_poisoned(unwritten, all, ANY_ARGUMENT, poisons[k]);
        if (end == RUN_REFUSED)
            return;
        FOR_EACH (hole, &unwritten->holes)
            if (!k && end == RUN_DONE && hole->blank->may_write)
                note_left(leftover_of(unwritten, hole->blank), hole, all, poisons[k]);
        if (has_mattered(all, end, poisons[k])) {
            find_culprits(unwritten, all, poisons[k]);
            return;
        }
    }
    count_as_writer(unwritten);
}

void unwritten_free(struct unwritten *unwritten)
{
    map_free(&unwritten->index);
    VECTOR_FREE(&unwritten->leftovers);
    VECTOR_FREE(&unwritten->holes);
}
