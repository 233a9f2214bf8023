/* What `show` and `trace` share. */
#pragma once

#include "cli/cli.h"
#include "report/listing.h"

/* By the flags, with `calls` in place of -e. */
struct listing listings_make(const struct options *options, const char *calls,
                             const struct recording *recording, struct text *out);
/* Says so if -k or --object matched nothing. */
void listings_finish(struct listing *listing, const struct options *options);
