/* oclmux compare */
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/chosen.h"
#include "cli/compare_output.h"
#include "cli/live.h"
#include "config/environment.h"
#include "config/settings.h"
#include "model/loop.h"

#define PROGRESS_EVERY (200 * MILLISECOND)

struct comparing {
    struct comparison comparison;
    struct chosen chosen;
    struct live live; /* unless a folder is compared */
    struct strings gaps;
};

/* The line of progress, on a terminal. */
static struct {
    const struct comparison *comparison; /* NULL if there is none */
    const struct captured_launch *launch;
    uint64_t shown_at; /* 0 while it is not on the screen */
    uint64_t due;
} progress;

static void show_progress(void)
{
    const struct comparison *all = progress.comparison;
    live_obey_signals();
    if (!all || !progress.launch || now_ns() < progress.due)
        return;
    TEXT(line);
    text_format(&line, "\r\033[Koclmux: %" PRIu64 " agree, %" PRIu64 " differ; now ", all->agreed,
                all->differed);
    text_escape(&line, progress.launch->kernel, strnlen(progress.launch->kernel, 32), ESCAPE_LINE);
    text_format(&line, ":%" PRIu64 "\r", progress.launch->number);
    file_write_all(STDERR_FILENO, line.data, line.size);
    progress.shown_at = now_ns();
    progress.due = progress.shown_at + PROGRESS_EVERY;
}

static void clear_progress(void)
{
    if (progress.shown_at)
        file_write_all(STDERR_FILENO, "\033[K", strlen("\033[K"));
    progress.shown_at = 0;
}

static void compare_available(struct comparing *comparing)
{
    while ((progress.launch = chosen_next(&comparing->chosen))) {
        show_progress();
        comparison_take(&comparing->comparison, &comparing->chosen.captures, progress.launch);
    }
    clear_progress();
}

/* Before any program runs, so that a wrong name costs no time. */
static void start_judge(struct judge *judge, const struct options *options)
{
    const struct worker model = {
        .library = cli_library(), .patience = options->hang_ns, .waiting = show_progress};
    *judge = (struct judge){
        .other = model,
        .own = model,
        .changes = options->against_options ? options->against_options : "",
        .tolerance = {.is_given = options->has_tolerance, .given = options->tolerance},
    };
    judge->other.what = options->against;
    judge->own.what = WORKER_SAME;
    const struct run run = worker_start(&judge->other);
    if (run.end != RUN_DONE)
        cli_fail(EXIT_FAILURE, "--against %s: %s", options->against, run.reason);
}

static void ignore(void *consumer UNUSED, const struct step *step UNUSED)
{
}

static bool await(void *consumer)
{
    struct comparing *comparing = consumer;
    if (comparing->chosen.captures.live)
        compare_available(comparing);
    return live_round(&comparing->live);
}

/* A recording that is kept is compared afterwards, which a device for one process at a time needs.
 */
static void compare_program(struct comparing *comparing, const struct options *options)
{
    struct live *live = &comparing->live;
    const char *list = options->launches ? options->launches : settings[SETTING_CAPTURE].text;
    list = setting_is_off(list) ? "all" : list;
    setting_offer(SETTING_CAPTURE, list, "-k", STRENGTH_FLAG);
    setenv("OCL_CAPTURE", list, 1);
    setenv(ENV_SCRIPTS, "1", 1);
    live_prepare(live, options->operands[0]);
    start_judge(&comparing->comparison.judge, options);
    bool is_kept = live->recording.readership == READ_AND_KEPT;
    uint64_t began = clock_ns(CLOCK_REALTIME);
    if (!is_kept) {
        setenv("OCL_RECORD_CALLS", "platform", 1);
        chosen_open(&comparing->chosen, live->scratch, true, list, options);
        captures_set_pace(&comparing->chosen.captures, true);
    }
    live_start(live, options->operands);
    loop_run(&(struct loop){&live->recording, DETAIL_SPANS, comparing, ignore, await});
    if (is_kept)
        chosen_open(&comparing->chosen, live->recording.folder, false, list, options);
    comparing->chosen.since = began;
    captures_finish(&comparing->chosen.captures);
    compare_available(comparing);
    if (!live->recording.processes.count)
        strings_add(&comparing->gaps, live_no_call_text(live, options->operands[0]));
    for (size_t i = 0; i < live->recording.notes.count; i++)
        strings_add(&comparing->gaps, live->recording.notes.item[i]);
}

static void list_gaps(struct comparing *comparing)
{
    const struct comparison *all = &comparing->comparison;
    const struct strings *notes = &comparing->chosen.captures.notes;
    for (size_t i = 0; i < notes->count; i++)
        strings_add(&comparing->gaps, notes->item[i]);
    chosen_list_unmatched(&comparing->chosen, &comparing->gaps);
    if (!all->agreed && !all->differed && !comparing->gaps.count)
        strings_add(&comparing->gaps, all->omitted
                                          ? "nothing was compared"
                                          : "nothing was compared, as no launch was captured");
}

int verb_compare(const struct options *options)
{
    static struct comparing comparing;
    struct live *live = &comparing.live;
    struct sink sink = sink_open(options->output, options->folder ? STDOUT_FILENO : STDERR_FILENO);
    progress.comparison = isatty(STDERR_FILENO) ? &comparing.comparison : NULL;
    if (options->folder) {
        chosen_open(&comparing.chosen, options->folder, false, options->launches, options);
        start_judge(&comparing.comparison.judge, options);
        compare_available(&comparing);
    } else {
        compare_program(&comparing, options);
    }
    list_gaps(&comparing);
    const char *kept =
        live->recording.readership == READ_AND_KEPT ? live->recording.folder : options->folder;
    const struct compared compared = {&comparing.comparison, &comparing.gaps, kept,
                                      comparing.chosen.captures.processes.count > 1};
    if (options->json)
        compare_json(&compared, &(struct json){.out = &sink.text});
    else
        compare_text(&compared, &sink.text, cli_colour(sink.fd));
    sink_close(&sink);
    /* A program that failed before its first call keeps its own status, such as 127. */
    bool failed = comparing.comparison.differed ||
                  (comparing.gaps.count && (live->recording.processes.count || !live->status));
    comparison_free(&comparing.comparison);
    chosen_close(&comparing.chosen);
    live_finish(live);
    return failed ? EXIT_FAILURE : live_pass_status(live);
}
