/* oclmux show */
#include <unistd.h>

#include "cli/stored.h"
#include "report/listing.h"

struct showing {
    struct sink sink;
    struct listing listing;
};

static void take(void *consumer, const struct step *step)
{
    struct showing *showing = consumer;
    listing_take(&showing->listing, step);
    sink_drain(&showing->sink);
}

int verb_show(const struct options *options)
{
    struct recording recording;
    stored_open(&recording, options, true);
    struct showing showing = {.sink = sink_open(NULL, STDOUT_FILENO)};
    showing.listing = (struct listing){
        .recording = &recording,
        .out = &showing.sink.text,
        .calls = pattern_parse(options->calls),
        .stamped = true,
        .full = options->full,
        .sites = options->sites,
        .only_thread = (pid_t)options->pid,
    };
    if (recording_clocks(&recording))
        cli_say("%s", recording_clocks(&recording));
    loop_run(&(struct loop){&recording, DETAIL_SPANS, &showing, take});
    listing_free(&showing.listing);
    sink_close(&showing.sink);
    return stored_close(&recording);
}
