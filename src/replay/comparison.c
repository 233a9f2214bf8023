#include "replay/comparison.h"

#include "check/races.h"
#include "format/render_value.h"
#include "replay/shape.h"

/* Each costs a new process, or several more runs, so a kernel gets only so many. */
enum { FAULTS_LIMIT = 3, EXAMINED_LIMIT = 3 };

/* The launch at hand. */
struct subject {
    struct comparison *all;
    const struct captured_launch *launch;
    const struct captured_process *process;
    struct kernel_tally *tally;
};

const char *comparison_other_name(const struct comparison *comparison)
{
    const struct judge *judge = &comparison->judge;
    const char *device = judge->other.device ? judge->other.device : judge->other.what;
    return *judge->changes ? keep_format("%s with %s", device, judge->changes) : device;
}

static void omit(const struct subject *of, const char *reason)
{
    struct comparison *all = of->all;
    /* Reasons that differ only in their numbers are one. */
    uint64_t key = hash_string(0, of->launch->kernel);
    for (const char *at = reason; *at; at++)
        key = strchr("0123456789", *at) ? key : hash_bytes(key, at, 1);
    size_t at = must_index(&all->omission_index, key, all->omissions.count);
    if (at == all->omissions.count)
        *MUST_ADD(&all->omissions) = (struct omission){keep_string(of->launch->kernel),
                                                       keep_string(reason), of->launch->number};
    all->omissions.item[at].launches++;
    all->omitted++;
}

/* It is new if it has no message yet. */
static struct discrepancy *count_as(const struct subject *of, const char *kind, uint64_t variant)
{
    struct comparison *all = of->all;
    const struct captured_launch *launch = of->launch;
    const struct kernel_outline *outline = all->judge.replay.outline;
    size_t at =
        must_index(&all->discrepancy_index, hash_string(hash_string(variant, kind), launch->kernel),
                   all->discrepancies.count);
    if (at == all->discrepancies.count)
        *MUST_ADD(&all->discrepancies) = (struct discrepancy){
            .kind = kind,
            .kernel = keep_string(launch->kernel),
            .number = launch->number,
            .pid = of->process->pid,
            .rank = of->process->rank,
            .site = replay_site(launch),
            .device = keep_string(launch->device->name),
            .traits = outline ? outline->traits : 0,
            .agreed_before = of->tally->agreed,
            .others_agreed_before = all->agreed - of->tally->agreed,
        };
    all->discrepancies.item[at].launches++;
    return &all->discrepancies.item[at];
}

static struct pair_of_values values_at(const struct judge *judge, const struct view *view,
                                       const struct spot *spot)
{
    TEXT(place);
    TEXT(own);
    TEXT(other);
    shape_of_spot(view, spot, &place);
    scalar_print(spot->field->scalar, judge->results.first + spot->offset, &own);
    scalar_print(spot->field->scalar, judge->results.second + spot->offset, &other);
    return (struct pair_of_values){keep_text(&place), keep_text(&own), keep_text(&other)};
}

static struct differing_argument describe_argument(const struct subject *of,
                                                   const struct difference *difference)
{
    const struct judge *judge = &of->all->judge;
    const struct view *view = difference->view;
    TEXT(places);
    TEXT(values);
    shape_of_places(difference, of->launch, &places);
    shape_of_values(difference, of->launch->device->name, comparison_other_name(of->all), &values);
    struct differing_argument is = {
        .index = view->argument,
        .name = keep_string(view->name),
        .type = view->type->name,
        .elements = difference->elements,
        .length = view_length(view),
        .first = values_at(judge, view, &difference->first),
        .specials = difference->specials,
        .places = keep_text(&places),
        .values = keep_text(&values),
    };
    if (difference->widest_gap > 0 && view->type != &element_opaque)
        is.widest = values_at(judge, view, &difference->widest);
    if (difference->specials)
        is.special = values_at(judge, view, &difference->first_special);
    return is;
}

static void describe_difference(const struct subject *of, struct discrepancy *to, bool is_unstable)
{
    const struct judge *judge = &of->all->judge;
    const char *other = comparison_other_name(of->all);
    if (is_unstable)
        to->message =
            keep_format("%s disagrees with itself: on %s, its results change from run to run",
                        launch_name(of->launch->kernel, of->launch->number),
                        judge->own_constancy == CONSTANCY_VARIES ? to->device : other);
    else
        to->message =
            keep_format("%s gives other results on %s than on %s, from the same inputs",
                        launch_name(of->launch->kernel, of->launch->number), other, to->device);
    to->own_constancy = judge->own_constancy;
    to->other_constancy = judge->other_constancy;
    if (judge->own_constancy == CONSTANCY_UNKNOWN)
        to->own_doubt = keep_string(judge->own_run.reason);
    FOR_EACH (difference, &judge->differences)
        *MUST_ADD(&to->arguments) = describe_argument(of, difference);
}

static void take_difference(const struct subject *of)
{
    struct comparison *all = of->all;
    struct judge *judge = &all->judge;
    bool has_specials = false;
    FOR_EACH (difference, &judge->differences)
        has_specials |= difference->specials > 0;
    uint64_t special_key = hash_string(1, of->launch->kernel);
    bool is_first_special =
        has_specials && map_get(&all->discrepancy_index, special_key) == MAP_NONE;
    if (of->tally->examined >= EXAMINED_LIMIT && !is_first_special) {
        all->discrepancies.item[of->tally->latest - 1].launches++;
        return;
    }
    of->tally->examined++;
    judge_constancy(judge);
    bool is_unstable =
        judge->own_constancy == CONSTANCY_VARIES || judge->other_constancy == CONSTANCY_VARIES;
    struct discrepancy *discrepancy =
        count_as(of, is_unstable ? "unstable" : "differs", has_specials);
    of->tally->latest = (uint32_t)(discrepancy - all->discrepancies.item) + 1;
    if (has_specials)
        must(map_put(&all->discrepancy_index, special_key, of->tally->latest - 1));
    if (!discrepancy->message)
        describe_difference(of, discrepancy, is_unstable);
}

static const char *own_fate(const struct captured_launch *launch)
{
    TEXT(fate);
    text_format(&fate, "on %s, ", launch->device->name);
    if (launch->outcome == OUTCOME_FAILED) {
        TEXT_LITERAL(&fate, "it failed with ");
        render_error(&fate, launch->status);
    } else {
        text_str(&fate, launch->outcome == OUTCOME_DONE ? "it ran to its end"
                                                        : "the program ended while it ran");
    }
    return keep_text(&fate);
}

static void take_fault(const struct subject *of)
{
    const struct run *run = &of->all->judge.run;
    const char *verb = run->end == RUN_HUNG      ? "hangs"
                       : run->end == RUN_CRASHED ? "crashes"
                                                 : "fails";
    struct discrepancy *discrepancy = count_as(of, "fault", 1 + run->end);
    of->tally->faults++;
    of->tally->has_hung |= run->end == RUN_HUNG;
    if (discrepancy->message)
        return;
    discrepancy->message = keep_format("%s%s %s on %s", run->building ? "building " : "",
                                       launch_name(of->launch->kernel, of->launch->number), verb,
                                       comparison_other_name(of->all));
    discrepancy->detail = keep_format("%s\n%s\n", run->reason, own_fate(of->launch));
}

static void take_survival(const struct subject *of)
{
    struct discrepancy *discrepancy = count_as(of, "fault", 0);
    if (discrepancy->message)
        return;
    discrepancy->message = keep_format("%s runs to its end on %s, and did not when it was captured",
                                       launch_name(of->launch->kernel, of->launch->number),
                                       comparison_other_name(of->all));
    discrepancy->detail = keep_format("%s\n", own_fate(of->launch));
}

/* Returns whether the simulator reported anything. */
static bool take_log(const struct subject *of)
{
    struct findings *findings = &of->all->simulated;
    bool any = false;
    FOR_EACH (each, &findings->all)
        (*each)->count = 0;
    races_read(findings, &of->all->judge.log, true);
    FOR_EACH (each, &findings->all) {
        const struct finding *finding = *each;
        if (!finding->count)
            continue;
        any = true;
        struct discrepancy *discrepancy =
            count_as(of, finding_kind_name(finding->kind), (uintptr_t)finding);
        if (discrepancy->message)
            continue;
        discrepancy->message = keep_format(
            "%s: %s", launch_name(of->launch->kernel, of->launch->number), finding->message);
        discrepancy->detail = finding->detail;
        discrepancy->fix = finding->fix;
    }
    return any;
}

void comparison_take(struct comparison *comparison, struct captures *captures,
                     const struct captured_launch *launch)
{
    size_t at = must_index(&comparison->kernel_index, hash_string(0, launch->kernel),
                           comparison->kernels.count);
    const struct subject of = {comparison, launch, captures->process,
                               MUST_AT(&comparison->kernels, at)};
    if (of.tally->has_hung || of.tally->faults >= FAULTS_LIMIT) {
        omit(&of, "the other device did not survive earlier launches of it");
        return;
    }
    enum ruling ruling = judge_launch(&comparison->judge, captures, launch);
    bool was_reported = take_log(&of);
    if (ruling == RULING_DIFFERS)
        take_difference(&of);
    else if (ruling == RULING_FAULTS)
        take_fault(&of);
    else if (ruling == RULING_SURVIVES)
        take_survival(&of);
    if (was_reported ||
        (ruling != RULING_AGREES && ruling != RULING_ROUNDING && ruling != RULING_SKIPPED)) {
        comparison->differed++;
    } else if (ruling == RULING_SKIPPED) {
        omit(&of, text_get(&comparison->judge.reason));
    } else {
        of.tally->agreed++;
        comparison->agreed++;
        comparison->agreed_by_nudging += ruling == RULING_ROUNDING;
    }
}

void comparison_free(struct comparison *comparison)
{
    judge_free(&comparison->judge);
    FOR_EACH (each, &comparison->discrepancies)
        VECTOR_FREE(&each->arguments);
    VECTOR_FREE(&comparison->discrepancies);
    VECTOR_FREE(&comparison->omissions);
    VECTOR_FREE(&comparison->kernels);
    map_free(&comparison->kernel_index);
    map_free(&comparison->discrepancy_index);
    map_free(&comparison->omission_index);
    findings_free(&comparison->simulated);
}
