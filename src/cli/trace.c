/* oclmux trace */
#include <unistd.h>

#include "cli/listings.h"
#include "cli/live.h"
#include "config/environment.h"
#include "config/settings.h"
#include "model/unfinished.h"

struct tracing {
    struct live live;
    struct sink sink;
    struct listing listing;
};

static void add_death(struct text *out, const struct live *live, struct model *model)
{
    struct process *process = model->process;
    const char *how = live_death(live, process);
    if (!how && (process->exited || process->outlived))
        return;
    TEXT(calls);
    TEXT(kernels);
    FOR_EACH_OPEN_CALL (open, process)
        text_format(&calls, "%s\n", process_call_text(process, &open->call));
    unfinished_commands(&kernels, model, NULL);
    cli_line(out, "+++ %s %s", process_label(process),
             how ? how : "ended by a signal, _exit or exec");
    text_indent(out, "+++ in flight: ", calls.data, calls.size);
    text_indent(out, "+++ not known to have finished: ", kernels.data, kernels.size);
}

static void take(void *consumer, const struct step *step)
{
    struct tracing *tracing = consumer;
    listing_take(&tracing->listing, step);
    if (step->event->kind == EVENT_END)
        add_death(&tracing->sink.text, &tracing->live, step->model);
    sink_drain(&tracing->sink);
}

static bool await(void *consumer)
{
    struct tracing *tracing = consumer;
    sink_flush(&tracing->sink);
    return live_round(&tracing->live);
}

static const char *calls_to_list(const struct options *options)
{
    const char *configured = settings[SETTING_TRACE].text;
    if (options->calls)
        return options->calls;
    return setting_is_off(configured) ? NULL : configured;
}

int verb_trace(const struct options *options)
{
    struct tracing tracing = {.sink = sink_open(options->output, STDERR_FILENO)};
    struct live *live = &tracing.live;
    live_prepare(live, options->operands[0]);
    tracing.listing =
        listings_make(options, calls_to_list(options), &live->recording, &tracing.sink.text);
    if (options->sites)
        setenv(ENV_SCRIPTS, "1", 1);
    setenv("OCL_TRACE", "0", 1);
    live_start(live, options->operands);
    loop_run(&(struct loop){&live->recording,
                            filter_is_open(&tracing.listing.filter) ? DETAIL_COMMANDS : DETAIL_ALL,
                            &tracing, take, await, .names_scalars = true});
    listings_finish(&tracing.listing, options);
    sink_close(&tracing.sink);
    live_say_unseen(live, options->operands[0]);
    live_finish(live);
    return live_pass_status(live);
}
