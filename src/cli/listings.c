#include "cli/listings.h"

struct listing listings_make(const struct options *options, const char *calls,
                             const struct recording *recording, struct text *out)
{
    struct listing listing = {
        .recording = recording,
        .out = out,
        .calls = pattern_parse(calls),
        .full = options->full,
        .sites = options->sites,
        .bare = options->bare,
        .filter.kernels = pattern_parse(options->launches),
        .only_thread = (pid_t)options->pid,
    };
    if (options->launches && strchr(options->launches, ':'))
        cli_fail(EXIT_USAGE, "-k %s: give kernels' names here, without numbers of launches",
                 options->launches);
    if (options->object && !filter_parse_object(&listing.filter, options->object))
        cli_fail(EXIT_USAGE,
                 "--object %s: expected a name as a trace prints it, such as mem#3 or queue#1",
                 options->object);
    return listing;
}

void listings_finish(struct listing *listing, const struct options *options)
{
    if (!filter_is_open(&listing->filter) && !listing->filter.has_matched)
        cli_say("no call was about %s", options->object ? options->object : options->launches);
    listing_free(listing);
}
