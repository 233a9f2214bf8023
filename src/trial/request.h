/* What the library and its helper tell each other: a request in the helper's arguments, and an
 * answer on its stdout. After answering, the helper may stay until its stdin ends. */
#pragma once

#include "loader/load.h"
#include "trial/plan.h"

struct request {
    const char *library; /* the libOpenCL that the program has */
    struct driver *drivers;
    struct needs needs;
    struct plan plan; /* as proposed */
};

struct answer {
    uint64_t must_end_first; /* the program cannot load its drivers beside the helper */
    struct plan plan;
};

/* The words that describe the drivers and the needs. Equal words call for an equal trial. */
struct strings request_describe(const struct driver *drivers, size_t count, struct needs needs);
struct strings request_arguments(const char *helper, const struct strings *description,
                                 const struct plan *proposal);
/* In the helper. False if these are no such arguments. */
bool request_parse(struct request *request, size_t count, char **arguments);
