/* oclmux trace */
#include <unistd.h>

#include "cli/live.h"
#include "config/settings.h"
#include "model/unfinished.h"
#include "report/listing.h"

static void add_death(struct text *out, struct live *live, struct process *process)
{
    const char *how = live_death(live, process);
    TEXT(calls);
    TEXT(kernels);
    FOR_EACH_OPEN_CALL (open, process)
        text_format(&calls, "%s\n", unfinished_call_text(process, &open->call));
    unfinished_commands(&kernels, process, NULL);
    if (!how && (process->exited || process->outlived))
        return;
    cli_line(out, "+++ %s %s", process_label(process),
             how ? how : "ended by a signal, _exit or exec");
    text_indent(out, "+++ in flight: ", calls.data, calls.size);
    text_indent(out, "+++ not known to have finished: ", kernels.data, kernels.size);
}

int verb_trace(const struct options *options)
{
    struct live live;
    struct sink sink = sink_open(options->output, STDERR_FILENO);
    live_prepare(&live, options->operands[0]);
    const char *configured = settings[SETTING_TRACE].text;
    struct listing listing = {
        .out = &sink.text,
        .calls = pattern_parse(options->calls               ? options->calls
                               : setting_is_off(configured) ? NULL
                                                            : configured),
        .full = options->full,
        .sites = options->sites,
    };
    setenv("OCL_TRACE", "0", 1);
    live_start(&live, options->operands);
    while (live_round(&live)) {
        for (const struct event *event; (event = live_next(&live)); sink_drain(&sink)) {
            /* Arguments, the commonest calls, matter to neither account of the model. */
            bool is_argument = event->open && event->open->call.is->role == ROLE_SET_ARG;
            listing_event(&listing, event, is_argument ? NULL : model_update(event));
            if (event->kind == EVENT_END) {
                add_death(&sink.text, &live, event->process);
                model_free(event->process);
            }
        }
        sink_flush(&sink);
    }
    listing_free(&listing);
    sink_close(&sink);
    live_finish(&live, options->operands[0]);
    return live_pass_status(&live);
}
