#include "replay/replay.h"

#include <unistd.h>

#include "base/must.h"

/* Held at once: five by the command, and two by each of two workers. */
enum { COPIES = 9 };

static bool fits_in_memory(size_t size, struct text *reason)
{
    uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t limit = SMALLER(installed, SIZE_MAX / 2) / COPIES;
    if (size <= limit)
        return true;
    TEXT_LITERAL(reason, "its memory is larger than ");
    text_size(reason, limit);
    TEXT_LITERAL(reason, ", a ninth of this machine's");
    return false;
}

uint8_t *replay_room(const struct replay *replay, struct text *memory)
{
    memory->size = 0;
    must(text_reserve(memory, replay->size));
    memory->size = replay->size;
    return (uint8_t *)memory->data;
}

bool replay_load(struct replay *replay, struct captures *captures,
                 const struct captured_launch *launch, struct text *reason)
{
    replay->launch = launch;
    replay->outline = NULL;
    if (launch->gap != GAP_NONE) {
        captured_explain_gap(reason, launch);
        return false;
    }
    replay->size = memory_size(launch);
    if (!fits_in_memory(replay->size, reason))
        return false;
    if (!memory_read(captures, launch, MOMENT_BEFORE, replay_room(replay, &replay->before)) ||
        (launch->outcome == OUTCOME_DONE &&
         !memory_read(captures, launch, MOMENT_AFTER, replay_room(replay, &replay->after)))) {
        TEXT_LITERAL(reason, "its data is damaged");
        return false;
    }
    replay->outline = view_outline(launch);
    for (size_t i = 0; replay->outline && i < launch->arguments.count; i++) {
        const struct captured_argument *argument = &launch->arguments.item[i];
        if (argument->kind == ARGUMENT_VALUE && replay->outline->parameter[i].is_pointer &&
            value_at(&argument->value, 0, value_size(&argument->value))) {
            captured_explain_gap(
                reason, &(struct captured_launch){.gap = GAP_UNKNOWN_OBJECT, .gap_argument = i});
            return false;
        }
    }
    views_find(launch, replay->outline, &replay->views);
    return true;
}

struct run replay_run(const struct replay *replay, struct worker *worker, const char *changes,
                      const struct text *input, struct text *output)
{
    const struct captured_launch *launch = replay->launch;
    struct job job = {*launch, *launch->device, *launch->program, changes,
                      replay->outline && replay->outline->traits & TRAIT_DOUBLE};
    return worker_run(worker, &job, replay_bytes(input), replay_room(replay, output));
}

void replay_free(struct replay *replay)
{
    VECTOR_FREE(&replay->views);
    text_free(&replay->before);
    text_free(&replay->after);
}

struct site replay_site(const struct captured_launch *launch)
{
    const struct captured_site *site = &launch->site;
    return (struct site){*site->module ? keep_string(site->module) : NULL,
                         site->address - site->file.bias, site->file.modified};
}
