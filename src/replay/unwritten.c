#include "replay/unwritten.h"

#include <inttypes.h>

#define ANY_ARGUMENT SIZE_MAX

/* Sets the unwritten bytes of one argument, or with ANY_ARGUMENT those of all. */
static void fill_blanks(struct replay *replay, const launch_blanks_t *blanks, size_t only,
                        uint8_t byte)
{
    const struct captured_launch *launch = replay->launch;
    FOR_EACH (blank, blanks) {
        if (blank->argument >= launch->arguments.count ||
            (only != ANY_ARGUMENT && only != blank->argument))
            continue;
        const struct captured_argument *argument = &launch->arguments.item[blank->argument];
        if (argument->kind != ARGUMENT_MEMORY || blank->bytes.end > argument->size)
            continue;
        size_t origin = memory_offset(launch, (size_t)argument->region) + (size_t)argument->offset;
        memset(replay->before.data + origin + blank->bytes.start, byte,
               (size_t)(blank->bytes.end - blank->bytes.start));
    }
}

/* Whether the results are others with that byte in the blanks than with zeros. Those that are just
 * such a byte, left or copied, are not, and are made zeros again in `scratch`. */
static bool blanks_matter(struct inquiry *all, const launch_blanks_t *blanks, size_t argument,
                          uint8_t byte)
{
    fill_blanks(&all->replay, blanks, argument, byte);
    enum run_end end = guarded_run(&all->guarded, NO_GUARD, &all->scratch).end;
    fill_blanks(&all->replay, blanks, argument, 0);
    if (end != RUN_DONE) {
        memcpy(replay_room(&all->replay, &all->scratch), all->plain.data, all->plain.size);
        return end != RUN_REFUSED;
    }
    uint8_t *result = (uint8_t *)all->scratch.data;
    const uint8_t *plain = replay_bytes(&all->plain);
    for (size_t i = 0; i < all->scratch.size; i++)
        result[i] = result[i] == byte && !plain[i] ? 0 : result[i];
    return !inquiry_are_equal(&all->scratch, &all->plain);
}

static void report_blank(struct inquiry *all, const struct blank *blank)
{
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
        blank->bytes.start, blank->bytes.end - 1, result ? result : "whether the launch ends",
        site_text(&blank->created));
    finding->fix =
        "fill it first, as with clEnqueueFillBuffer: new memory need not hold zeros, and "
        "0 times a NaN is no 0";
}

/* One byte makes NaNs and -1, and the other plain numbers. */
void unwritten_look_for_reads(struct inquiry *all, const launch_blanks_t *blanks)
{
    static const uint8_t bytes[] = {0xff, 0x3d};
    for (size_t k = 0; blanks->count && k < LENGTH(bytes); k++) {
        if (!blanks_matter(all, blanks, ANY_ARGUMENT, bytes[k]))
            continue;
        for (int i = 0; i < REPEATS; i++)
            if (!inquiry_gives(all, NO_GUARD, &all->plain) ||
                !blanks_matter(all, blanks, ANY_ARGUMENT, bytes[k])) {
                inquiry_omit(all, VARIES);
                return;
            }
        FOR_EACH (blank, blanks)
            if ((blank == blanks->item || blank[-1].argument != blank->argument) &&
                blanks_matter(all, blanks, blank->argument, bytes[k]))
                report_blank(all, blank);
        return;
    }
}

void unwritten_clear(struct replay *replay, const launch_blanks_t *blanks)
{
    fill_blanks(replay, blanks, ANY_ARGUMENT, 0);
}
