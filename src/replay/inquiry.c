#include "replay/inquiry.h"

#include <inttypes.h>

#include "check/trespasses.h"
#include "format/launch_list.h"
#include "replay/shape.h"

const char *inquiry_name(const struct inquiry *all)
{
    return launch_name(all->replay.launch->kernel, all->replay.launch->number);
}

void inquiry_omit(struct inquiry *all, const char *reason)
{
    if (must_index(&all->omission_index, hash_string(0, reason), all->omissions.count) ==
        all->omissions.count)
        strings_add(&all->omissions, keep_format("%s: %s", inquiry_name(all), reason));
}

struct finding *inquiry_accuse(struct inquiry *all, enum finding_kind kind, uint64_t variant)
{
    const struct captured_launch *launch = all->replay.launch;
    struct finding *finding = findings_get_at(all->findings, kind, replay_site(launch),
                                              hash_string(variant, launch->kernel));
    findings_note_rank(finding, all->process->rank, all->process->host);
    bool is_yielding = launch->number <= finding->yields_up_to;
    finding->yields_up_to = 0;
    return is_yielding || !finding->count++ ? finding : NULL;
}

const char *inquiry_argument_text(const struct replay *replay, size_t index)
{
    return trespass_argument_text(index,
                                  view_parameter(replay->launch, replay->outline, index).name);
}

const char *inquiry_sizes_text(const struct captured_launch *launch)
{
    TEXT(sizes);
    for (size_t i = 0; i < launch->dimensions; i++)
        text_item(&sizes, ", ", keep_format("%" PRIu64, launch->global[i]));
    return keep_format("the launch has global=[%s]\n", text_get(&sizes));
}

bool inquiry_are_equal(const struct text *one, const struct text *other)
{
    return !one->size || memcmp(one->data, other->data, one->size) == 0;
}

bool inquiry_gives(struct inquiry *all, size_t poisoned, const struct text *expected)
{
    return guarded_run(&all->guarded, poisoned, &all->scratch).end == RUN_DONE &&
           inquiry_are_equal(&all->scratch, expected);
}

const char *inquiry_changed_text(const struct inquiry *all)
{
    FOR_EACH (view, &all->replay.views) {
        size_t next = 0;
        struct spot spot;
        if (!view_next(view, replay_bytes(&all->plain), replay_bytes(&all->scratch), &next, &spot))
            continue;
        TEXT(place);
        shape_of_spot(view, &spot, &place);
        return keep_format("%s of %s", text_get(&place),
                           inquiry_argument_text(&all->replay, view->argument));
    }
    return NULL;
}

void inquiry_free(struct inquiry *all)
{
    map_free(&all->omission_index);
    replay_free(&all->replay);
    guarded_free(&all->guarded);
    text_free(&all->plain);
    text_free(&all->poisoned);
    text_free(&all->scratch);
}
