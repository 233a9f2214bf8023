#include "replay/judge.h"

#include <strings.h>

#include "format/render_value.h"
#include "replay/nudge.h"

/* One trial may leave a result where it was by chance, so a few must fail to excuse any more. */
enum { TRIALS_LIMIT = 48, FRUITLESS_LIMIT = 6, RERUNS = 4 };

static void forget(struct judge *judge)
{
    FOR_EACH (difference, &judge->differences)
        difference_free(difference);
    judge->differences.count = 0;
    bitmap_free(&judge->excused);
    judge->reason.size = 0;
    judge->log.size = 0;
    judge->own_constancy = CONSTANCY_UNKNOWN;
    judge->other_constancy = CONSTANCY_UNKNOWN;
}

static bool run_nudged(struct judge *judge, bool with_halves, unsigned trial)
{
    const struct replay *replay = &judge->replay;
    uint8_t *input = replay_room(replay, &judge->scratch_input);
    size_t moved = 0;
    memcpy(input, replay->before.data, replay->size);
    FOR_EACH (view, &replay->views)
        moved += nudge_inputs(view, judge->tolerance.accuracy, with_halves, trial, input);
    return moved && replay_run(replay, &judge->other, judge->changes, &judge->scratch_input,
                               &judge->scratch_result)
                            .end == RUN_DONE;
}

static void excuse_rounding(struct judge *judge)
{
    bool may_help = false;
    bool with_halves = false;
    FOR_EACH (view, &judge->replay.views)
        if (nudge_may_help(view, &judge->results)) {
            may_help = true;
            with_halves |= view->type->field->scalar == SCALAR_HALF;
        }
    if (!may_help)
        return;
    judge->excused = bitmap_make(judge->replay.size);
    bool any = false;
    for (unsigned trial = 0, fruitless = 0; trial < TRIALS_LIMIT && fruitless < FRUITLESS_LIMIT &&
                                            run_nudged(judge, with_halves, trial);
         trial++) {
        struct excuses count = {0};
        FOR_EACH (view, &judge->replay.views)
            nudge_excuse(view, &judge->results, replay_bytes(&judge->scratch_result),
                         &judge->excused, &count);
        any |= count.made > 0;
        /* What is left of many that were excused deserves more patience than a plain error. */
        fruitless = count.made ? 0 : fruitless + (any ? 1 : 2);
        if (!count.left)
            break;
    }
}

/* Why the difference says nothing about the devices; or NULL. */
static const char *doubt_about(const struct difference *difference)
{
    if (difference->like_floats)
        return "is of an unknown type, and differs only as floats do by rounding";
    if (difference->view->is_input && difference->second_unwritten == difference->scalars)
        return "is const, and was changed by something else while the kernel ran";
    return NULL;
}

static enum ruling compare_results(struct judge *judge)
{
    const struct replay *replay = &judge->replay;
    judge->tolerance.accuracy = tolerance_accuracy(replay->launch, replay->outline, judge->changes);
    judge->results =
        (struct results){replay_bytes(&replay->before), replay_bytes(&replay->after),
                         replay_bytes(&judge->result), judge->tolerance, &judge->excused};
    bool all_agree = true;
    FOR_EACH (view, &replay->views)
        all_agree = all_agree && results_agree(view, &judge->results);
    if (all_agree)
        return RULING_AGREES;
    excuse_rounding(judge);
    bool disturbed = false;
    FOR_EACH (view, &replay->views) {
        struct difference difference;
        if (!difference_measure(view, &judge->results, &difference))
            continue;
        const char *doubt = doubt_about(&difference);
        if (!doubt) {
            *MUST_ADD(&judge->differences) = difference;
            continue;
        }
        if (!judge->reason.size)
            text_format(&judge->reason, "argument %zu %s", view->argument, doubt);
        disturbed |= !difference.like_floats;
        difference_free(&difference);
    }
    if (judge->differences.count && !disturbed)
        return RULING_DIFFERS;
    return judge->reason.size ? RULING_SKIPPED : RULING_ROUNDING;
}

enum ruling judge_launch(struct judge *judge, struct captures *captures,
                         const struct captured_launch *launch)
{
    struct replay *replay = &judge->replay;
    forget(judge);
    if (launch->outcome == OUTCOME_REFUSED) {
        TEXT_LITERAL(&judge->reason, "its own driver refused it with ");
        render_error(&judge->reason, launch->status);
        return RULING_SKIPPED;
    }
    if (!replay_load(replay, captures, launch, &judge->reason))
        return RULING_SKIPPED;
    judge->run = replay_run(replay, &judge->other, judge->changes, &replay->before, &judge->result);
    if (worker_simulates(&judge->other))
        text_add(&judge->log, judge->other.log.data, judge->other.log.size);
    const char *fatal = strstr(text_get(&judge->log), "OCLGRIND FATAL ERROR");
    if (fatal) {
        fatal += strcspn(fatal, "\n");
        fatal += strspn(fatal, "\n");
        text_format(&judge->reason, "Oclgrind gave up: %.*s", (int)strcspn(fatal, "\n"), fatal);
        judge->log.size = 0;
        return RULING_SKIPPED;
    }
    if (judge->run.end == RUN_REFUSED) {
        text_str(&judge->reason, judge->run.reason);
        return RULING_SKIPPED;
    }
    if (judge->run.end != RUN_DONE)
        return RULING_FAULTS;
    return launch->outcome == OUTCOME_DONE ? compare_results(judge) : RULING_SURVIVES;
}

static bool repeats(const struct judge *judge, const uint8_t *earlier)
{
    struct results again = judge->results;
    again.first = earlier;
    again.second = replay_bytes(&judge->scratch_result);
    FOR_EACH (difference, &judge->differences)
        if (!results_agree(difference->view, &again))
            return false;
    return true;
}

static enum constancy find_constancy(struct judge *judge, struct worker *worker,
                                     const char *changes, const uint8_t *earlier, struct run *run)
{
    const struct replay *replay = &judge->replay;
    for (int i = 0; i < RERUNS; i++) {
        *run = replay_run(replay, worker, changes, &replay->before, &judge->scratch_result);
        if (run->end != RUN_DONE)
            return CONSTANCY_UNKNOWN;
        if (!repeats(judge, earlier))
            return CONSTANCY_VARIES;
    }
    return CONSTANCY_STEADY;
}

void judge_constancy(struct judge *judge)
{
    bool one_device = strcasecmp(judge->other.what, WORKER_SAME) == 0;
    struct run run;
    /* A simulator is slow, and names races itself. */
    if (!worker_simulates(&judge->other))
        judge->other_constancy =
            find_constancy(judge, &judge->other, judge->changes, judge->results.second, &run);
    judge->own_constancy = find_constancy(judge, one_device ? &judge->other : &judge->own, "",
                                          judge->results.first, &judge->own_run);
}

void judge_free(struct judge *judge)
{
    forget(judge);
    worker_stop(&judge->other);
    worker_stop(&judge->own);
    replay_free(&judge->replay);
    VECTOR_FREE(&judge->differences);
    text_free(&judge->reason);
    text_free(&judge->log);
    text_free(&judge->result);
    text_free(&judge->scratch_input);
    text_free(&judge->scratch_result);
}
