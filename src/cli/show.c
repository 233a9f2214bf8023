/* oclmux show */
#include <unistd.h>

#include "cli/listings.h"
#include "cli/stored.h"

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
    stored_open(&recording, options->operands[0], options, !options->bare);
    struct showing showing = {.sink = sink_open(options->output, STDOUT_FILENO)};
    showing.listing = listings_make(options, options->calls, &recording, &showing.sink.text);
    showing.listing.stamped = !options->bare;
    if (recording_clocks(&recording))
        cli_say("%s", recording_clocks(&recording));
    loop_run(&(struct loop){&recording,
                            filter_is_open(&showing.listing.filter) ? DETAIL_SPANS : DETAIL_ALL,
                            &showing, take, .names_scalars = true});
    listings_finish(&showing.listing, options);
    sink_close(&showing.sink);
    return stored_close(&recording);
}
