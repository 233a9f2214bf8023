/* oclmux show */
#include <unistd.h>

#include "cli/stored.h"
#include "report/listing.h"

int verb_show(const struct options *options)
{
    struct recording recording;
    stored_open(&recording, options, true);
    struct sink sink = sink_open(NULL, STDOUT_FILENO);
    struct listing listing = {
        .out = &sink.text,
        .calls = pattern_parse(options->calls),
        .stamped = true,
        .full = options->full,
        .sites = options->sites,
        .only_thread = (pid_t)options->pid,
    };
    if (recording_clocks(&recording))
        cli_say("%s", recording_clocks(&recording));
    for (const struct event *event; (event = recording_next(&recording)); sink_drain(&sink)) {
        listing_event(&listing, event, event->process->who.sample ? model_update(event) : NULL);
        if (event->kind == EVENT_END)
            model_free(event->process);
    }
    listing_free(&listing);
    sink_close(&sink);
    return stored_close(&recording);
}
