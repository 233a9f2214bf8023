#include "replay/outside.h"

#include <inttypes.h>

#include "check/trespasses.h"

static size_t first_argument_in(const struct captured_launch *launch, size_t region)
{
    size_t index = 0;
    while (index + 1 < launch->arguments.count &&
           !argument_uses(&launch->arguments.item[index], region))
        index++;
    return index;
}

void outside_report_write(struct inquiry *all, const struct breach *is)
{
    const struct replay *replay = &all->replay;
    size_t index = first_argument_in(replay->launch, is->region);
    struct finding *finding =
        inquiry_accuse(all, FINDING_OUT_OF_BOUNDS, trespass_variant(index, is->first < 0));
    if (!finding)
        return;
    const struct element *type = view_parameter(replay->launch, replay->outline, index).type;
    trespass_describe(finding,
                      &(struct trespass){inquiry_name(all), inquiry_argument_text(replay, index),
                                         is->first, is->last,
                                         replay->launch->regions.item[is->region].size,
                                         replay->launch->arguments.item[index].offset, type->name,
                                         type->size, inquiry_sizes_text(replay->launch)});
}

static void try_guard(struct inquiry *all, size_t guard)
{
    const struct replay *replay = &all->replay;
    if (!region_is_guarded(&replay->launch->regions.item[guard / 2]) ||
        guarded_run(&all->guarded, guard, &all->scratch).end != RUN_DONE)
        return;
    const char *result = inquiry_changed_text(all);
    size_t index = first_argument_in(replay->launch, guard / 2);
    struct finding *finding =
        result ? inquiry_accuse(all, FINDING_OUT_OF_BOUNDS, 4 * index + 2 + guard % 2) : NULL;
    if (!finding)
        return;
    finding->message = keep_format("%s reads %s %s, and that reaches a result", inquiry_name(all),
                                   guard % 2 ? "past the end of" : "before the start of",
                                   inquiry_argument_text(replay, index));
    finding->detail = keep_format("%s depends on what lies outside those %" PRIu64 " bytes\n%s",
                                  result, replay->launch->regions.item[guard / 2].size,
                                  inquiry_sizes_text(replay->launch));
    finding->fix = "test the index before the read, or make the buffer larger and fill it";
}

void outside_look_for_reads(struct inquiry *all)
{
    if (inquiry_are_equal(&all->plain, &all->poisoned))
        return;
    for (int i = 0; i < REPEATS; i++)
        if (!inquiry_gives(all, NO_GUARD, &all->plain) ||
            !inquiry_gives(all, EVERY_GUARD, &all->poisoned)) {
            inquiry_omit(all, VARIES);
            return;
        }
    for (size_t guard = 0; guard < 2 * all->replay.launch->regions.count; guard++)
        try_guard(all, guard);
}
