/* Clashes that are only likely, as it is not known which bytes a kernel uses. Running the launch
 * again can make them certain (replay/clashes.h). */
#pragma once

#include "check/byte_ranges.h"
#include "check/findings.h"
#include "check/launch_keys.h"

struct party {
    const char *name; /* "blur:17", "clEnqueueReadBuffer" or "the host" */
    uint64_t launch;  /* its key, or 0 if it is no launch, and so uses each of the bytes */
    size_t argument;
    uint64_t origin; /* where the argument's memory begins in the root */
    bool may_write;
};

struct doubt {
    struct finding *finding; /* a note */
    const char *detail;      /* of that, without its reservation */
    struct byte_range bytes; /* of the root, that both can reach */
    struct party party[2];
};

/* Starts zeroed. */
struct doubts {
    struct launch_keys keys;
    VECTOR(struct doubt) all;
};
