#include "replay/inspection.h"

#include <inttypes.h>
#include <math.h>

#include "base/must.h"
#include "format/launch_list.h"
#include "replay/shape.h"

/* So many more runs of each kind must repeat the first, or a difference may come of atomics. */
enum { REPEATS = 3 };
#define VARIES "its results vary from run to run, so only its writes were checked"
#define ANY_ARGUMENT SIZE_MAX

static const char *name_of(const struct inspection *all)
{
    return launch_name(all->replay.launch->kernel, all->replay.launch->number);
}

static void omit(struct inspection *all, const char *reason)
{
    if (must_index(&all->omission_index, hash_string(0, reason), all->omissions.count) ==
        all->omissions.count)
        strings_add(&all->omissions, keep_format("%s: %s", name_of(all), reason));
}

/* Returns the finding if it is new and needs its words. */
static struct finding *accuse(struct inspection *all, enum finding_kind kind, uint64_t variant)
{
    const struct captured_launch *launch = all->replay.launch;
    struct finding *finding = findings_get_at(all->findings, kind, replay_site(launch),
                                              hash_string(variant, launch->kernel));
    return finding->count++ ? NULL : finding;
}

static size_t first_argument_in(const struct captured_launch *launch, size_t region)
{
    size_t index = 0;
    while (index + 1 < launch->arguments.count &&
           !argument_uses(&launch->arguments.item[index], region))
        index++;
    return index;
}

/* "argument 1 (out)". */
static const char *argument_text(const struct replay *replay, size_t index)
{
    const char *name = view_parameter(replay->launch, replay->outline, index).name;
    return *name ? keep_format("argument %zu (%s)", index, name)
                 : keep_format("argument %zu", index);
}

static const char *sizes_text(const struct captured_launch *launch)
{
    TEXT(sizes);
    for (size_t i = 0; i < launch->dimensions; i++)
        text_item(&sizes, ", ", keep_format("%" PRIu64, launch->global[i]));
    return keep_format("the launch has global=[%s]\n", text_get(&sizes));
}

static int64_t divide_down(int64_t number, int64_t by)
{
    return number / by - (number % by < 0);
}

static void report_trespass(struct inspection *all, const struct trespass *is)
{
    const struct replay *replay = &all->replay;
    size_t index = first_argument_in(replay->launch, is->region);
    struct finding *finding = accuse(all, FINDING_OUT_OF_BOUNDS, 4 * index + (is->first < 0));
    if (!finding)
        return;
    const struct element *type = view_parameter(replay->launch, replay->outline, index).type;
    int64_t origin = (int64_t)replay->launch->arguments.item[index].offset;
    int64_t width = (int64_t)type->size;
    int64_t first = divide_down(is->first - origin, width);
    int64_t last = divide_down(is->last - origin, width);
    finding->message = keep_format("%s writes %s %s", name_of(all),
                                   is->first < 0 ? "before the start of" : "past the end of",
                                   argument_text(replay, index));
    finding->detail = keep_format("it writes between bytes %" PRId64 " and %" PRId64 " of %" PRIu64
                                  ", which are [%" PRId64 "] to [%" PRId64 "] as %s\n%s",
                                  origin + first * width, origin + (last + 1) * width - 1,
                                  replay->launch->regions.item[is->region].size, first, last,
                                  type->name, sizes_text(replay->launch));
    finding->fix =
        "have the kernel skip the work-items that lie outside, or make the buffer larger";
}

static bool are_equal(const struct text *one, const struct text *other)
{
    return !one->size || memcmp(one->data, other->data, one->size) == 0;
}

static bool gives(struct inspection *all, size_t poisoned, const struct text *expected)
{
    return guarded_run(&all->guarded, poisoned, &all->scratch).end == RUN_DONE &&
           are_equal(&all->scratch, expected);
}

/* "[999] of argument 1 (out)", for the first scalar in which the last run is not the plain one. */
static const char *first_changed_text(const struct inspection *all)
{
    FOR_EACH (view, &all->replay.views) {
        size_t next = 0;
        struct spot spot;
        if (!view_next(view, replay_bytes(&all->plain), replay_bytes(&all->scratch), &next, &spot))
            continue;
        TEXT(place);
        shape_of_spot(view, &spot, &place);
        return keep_format("%s of %s", text_get(&place),
                           argument_text(&all->replay, view->argument));
    }
    return NULL;
}

static void try_guard(struct inspection *all, size_t guard)
{
    const struct replay *replay = &all->replay;
    if (!region_is_guarded(&replay->launch->regions.item[guard / 2]) ||
        guarded_run(&all->guarded, guard, &all->scratch).end != RUN_DONE)
        return;
    const char *result = first_changed_text(all);
    size_t index = first_argument_in(replay->launch, guard / 2);
    struct finding *finding =
        result ? accuse(all, FINDING_OUT_OF_BOUNDS, 4 * index + 2 + guard % 2) : NULL;
    if (!finding)
        return;
    finding->message = keep_format("%s reads %s %s, and that reaches a result", name_of(all),
                                   guard % 2 ? "past the end of" : "before the start of",
                                   argument_text(replay, index));
    finding->detail =
        keep_format("%s depends on what lies outside those %" PRIu64 " bytes\n%s", result,
                    replay->launch->regions.item[guard / 2].size, sizes_text(replay->launch));
    finding->fix = "test the index before the read, or make the buffer larger and fill it";
}

static void look_for_outside_reads(struct inspection *all)
{
    if (are_equal(&all->plain, &all->poisoned))
        return;
    for (int i = 0; i < REPEATS; i++)
        if (!gives(all, NO_GUARD, &all->plain) || !gives(all, EVERY_GUARD, &all->poisoned)) {
            omit(all, VARIES);
            return;
        }
    for (size_t guard = 0; guard < 2 * all->replay.launch->regions.count; guard++)
        try_guard(all, guard);
}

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
static bool blanks_matter(struct inspection *all, const launch_blanks_t *blanks, size_t argument,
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
    return !are_equal(&all->scratch, &all->plain);
}

static void report_blank(struct inspection *all, const struct blank *blank)
{
    struct finding *finding = accuse(all, FINDING_UNWRITTEN, blank->argument);
    if (!finding)
        return;
    const char *result = first_changed_text(all);
    finding->message =
        keep_format("%s reads %s before anything has written it, and that reaches a result",
                    name_of(all), argument_text(&all->replay, blank->argument));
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
static void look_for_unwritten_reads(struct inspection *all, const launch_blanks_t *blanks)
{
    static const uint8_t bytes[] = {0xff, 0x3d};
    for (size_t k = 0; blanks->count && k < LENGTH(bytes); k++) {
        if (!blanks_matter(all, blanks, ANY_ARGUMENT, bytes[k]))
            continue;
        for (int i = 0; i < REPEATS; i++)
            if (!gives(all, NO_GUARD, &all->plain) ||
                !blanks_matter(all, blanks, ANY_ARGUMENT, bytes[k])) {
                omit(all, VARIES);
                return;
            }
        FOR_EACH (blank, blanks)
            if ((blank == blanks->item || blank[-1].argument != blank->argument) &&
                blanks_matter(all, blanks, blank->argument, bytes[k]))
                report_blank(all, blank);
        return;
    }
}

static void look_at_read_only(struct inspection *all, const struct view *view)
{
    const struct replay *replay = &all->replay;
    size_t region = (size_t)replay->launch->arguments.item[view->argument].region;
    size_t next = 0;
    struct spot spot;
    if (memory_access(replay->launch, region) != CL_MEM_READ_ONLY ||
        !view_next(view, replay_bytes(&replay->before), replay_bytes(&all->plain), &next, &spot))
        return;
    struct finding *finding = accuse(all, FINDING_READ_ONLY, view->argument);
    if (!finding)
        return;
    TEXT(place);
    shape_of_spot(view, &spot, &place);
    finding->message = keep_format("%s writes to %s, which is CL_MEM_READ_ONLY", name_of(all),
                                   argument_text(replay, view->argument));
    finding->detail = keep_format("the first that it changes is %s\n", text_get(&place));
    finding->fix = "create it with CL_MEM_READ_WRITE, or have the kernel write elsewhere";
}

static bool is_special(enum scalar scalar, const uint8_t *data)
{
    return scalar_rows[scalar].class == CLASS_FLOAT && !isfinite(scalar_value(scalar, data));
}

/* Finds a NaN or an infinity that the launch wrote or, with `is_old`, left as it was. */
static const struct view *find_special(const struct inspection *all, bool is_old, struct spot *spot)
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

static void look_for_first_special(struct inspection *all)
{
    struct spot spot;
    const struct view *view = all->has_special ? NULL : find_special(all, false, &spot);
    if (!view || has_special_value(&all->replay) || find_special(all, true, &(struct spot){0}))
        return;
    struct finding *finding = accuse(all, FINDING_NOT_FINITE, 0);
    if (!finding)
        return;
    TEXT(words);
    scalar_print(spot.field->scalar, replay_bytes(&all->plain) + spot.offset, &words);
    TEXT_LITERAL(&words, " in ");
    shape_of_spot(view, &spot, &words);
    all->has_special = true;
    finding->note = true;
    finding->message = keep_format("%s makes %s of %s, from finite inputs", name_of(all),
                                   text_get(&words), argument_text(&all->replay, view->argument));
}

/* Only a launch that came to no good end in the program either is known to be at fault. */
static void take_failure(struct inspection *all, const struct run *run)
{
    if (all->replay.launch->outcome == OUTCOME_DONE || run->building ||
        (run->end != RUN_CRASHED && run->end != RUN_FAILED)) {
        omit(all, run->reason);
        return;
    }
    all->inspected++;
    struct finding *finding = accuse(all, FINDING_KERNEL_FAULT, 0);
    if (!finding)
        return;
    findings_explain_crash(all->findings, finding);
    finding->message = keep_format("%s faults, most likely far outside its memory", name_of(all));
    finding->detail =
        keep_format("run again by itself, %s\n%s", run->reason, sizes_text(all->replay.launch));
    finding->fix =
        keep_format("check its indexes; `oclmux compare --against oclgrind -k %s -- CMD` "
                    "shows the line",
                    name_of(all));
}

/* Returns whether it got done. */
static bool run_between_guards(struct inspection *all, size_t poisoned, struct text *result)
{
    const struct run run = guarded_run(&all->guarded, poisoned, result);
    if (run.end != RUN_DONE)
        take_failure(all, &run);
    FOR_EACH (trespass, &all->guarded.trespasses)
        report_trespass(all, trespass);
    return run.end == RUN_DONE;
}

void inspection_take(struct inspection *inspection, struct captures *captures,
                     const struct captured_launch *launch)
{
    TEXT(reason);
    if (launch->outcome == OUTCOME_REFUSED)
        return;
    if (!replay_load(&inspection->replay, captures, launch, &reason)) {
        omit(inspection, text_get(&reason));
        return;
    }
    const launch_blanks_t *blanks =
        blanks_of(inspection->blanks, captures->process->pid, launch->kernel, launch->number);
    fill_blanks(&inspection->replay, blanks, ANY_ARGUMENT, 0);
    inspection->guarded.replay = &inspection->replay;
    inspection->guarded.worker = &inspection->worker;
    if (!run_between_guards(inspection, NO_GUARD, &inspection->plain))
        return;
    FOR_EACH (view, &inspection->replay.views)
        look_at_read_only(inspection, view);
    /* What a kernel reads where it also writes is no news. */
    if (!inspection->guarded.trespasses.count) {
        if (!run_between_guards(inspection, EVERY_GUARD, &inspection->poisoned))
            return;
        if (!inspection->guarded.trespasses.count)
            look_for_outside_reads(inspection);
    }
    look_for_unwritten_reads(inspection, blanks);
    look_for_first_special(inspection);
    inspection->inspected++;
}

void inspection_free(struct inspection *inspection)
{
    worker_stop(&inspection->worker);
    map_free(&inspection->omission_index);
    replay_free(&inspection->replay);
    guarded_free(&inspection->guarded);
    text_free(&inspection->plain);
    text_free(&inspection->poisoned);
    text_free(&inspection->scratch);
}
