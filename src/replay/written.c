#include "replay/written.h"

#include <math.h>

#include "replay/shape.h"

void written_look_at_read_only(struct inquiry *all, const struct view *view)
{
    const struct replay *replay = &all->replay;
    size_t region = (size_t)replay->launch->arguments.item[view->argument].region;
    size_t next = 0;
    struct spot spot;
    if (memory_access(replay->launch, region) != CL_MEM_READ_ONLY ||
        !view_next(view, replay_bytes(&replay->before), replay_bytes(&all->plain), &next, &spot))
        return;
    struct finding *finding = inquiry_accuse(all, FINDING_READ_ONLY, view->argument);
    if (!finding)
        return;
    TEXT(place);
    shape_of_spot(view, &spot, &place);
    finding->message = keep_format("%s writes to %s, which is CL_MEM_READ_ONLY", inquiry_name(all),
                                   inquiry_argument_text(replay, view->argument));
    finding->detail = keep_format("the first that it changes is %s\n", text_get(&place));
    finding->fix = "create it with CL_MEM_READ_WRITE, or have the kernel write elsewhere";
}

static bool is_special(enum scalar scalar, const uint8_t *data)
{
    return scalar_rows[scalar].class == CLASS_FLOAT && !isfinite(scalar_value(scalar, data));
}

/* Finds a NaN or an infinity that the launch wrote or, with `is_old`, left as it was. */
static const struct view *find_special(const struct inquiry *all, bool is_old, struct spot *spot)
{
    const uint8_t *before = replay_bytes(&all->replay.before);
    const uint8_t *after = replay_bytes(&all->plain);
    FOR_EACH (view, &all->replay.views) {
        if (view->type->fields == 1 && scalar_rows[view->type->field->scalar].class != CLASS_FLOAT)
            continue;
        for (size_t next = 0; view_next(view, is_old ? NULL : before, after, &next, spot);) {
            enum scalar scalar = spot->field->scalar;
            if (is_special(scalar, after + spot->offset) &&
                (!is_old || is_special(scalar, before + spot->offset)))
                return view;
        }
    }
    return NULL;
}

static bool has_special_value(const struct replay *replay)
{
    for (size_t i = 0; i < replay->launch->arguments.count; i++) {
        const struct value *value = &replay->launch->arguments.item[i].value;
        enum scalar scalar = view_parameter(replay->launch, replay->outline, i).type->field->scalar;
        if (value_size(value) >= scalar_rows[scalar].size && is_special(scalar, value->data))
            return true;
    }
    return false;
}

void written_look_for_special(struct inquiry *all)
{
    struct spot spot;
    const struct view *view = all->has_special ? NULL : find_special(all, false, &spot);
    if (!view || has_special_value(&all->replay) || find_special(all, true, &(struct spot){0}))
        return;
    struct finding *finding = inquiry_accuse(all, FINDING_NOT_FINITE, 0);
    if (!finding)
        return;
    TEXT(words);
    scalar_print(spot.field->scalar, replay_bytes(&all->plain) + spot.offset, &words);
    TEXT_LITERAL(&words, " in ");
    shape_of_spot(view, &spot, &words);
    all->has_special = true;
    finding->note = true;
    finding->message =
        keep_format("%s makes %s of %s, from finite inputs", inquiry_name(all), text_get(&words),
                    inquiry_argument_text(&all->replay, view->argument));
}
