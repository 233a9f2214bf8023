/* What doctor finds out beyond the loader's own verdicts. */
#pragma once

#include "cli/inventory.h"

struct diagnosis {
    const char *verdict, *cause, *remedy; /* the last two may be NULL */
    bool needs_mending;
    const struct driver *driver; /* NULL if it was never to be loaded */
    size_t platforms, devices;
};

struct diagnosis diagnose_candidate(const struct candidate *candidate);
/* Cards that no platform offers, and cards that two offer. */
void diagnose_hardware(struct strings *problems);
void diagnose_twins(struct strings *notes);
/* Condemns the drivers that have killed the program at this path, and notes a death whose cause
 * is not known yet. Before diagnose_candidate. */
void diagnose_deaths(const char *program, struct strings *notes);

struct program_report {
    const char *module;  /* through which it uses OpenCL, if it does not link to it; or NULL */
    const char *path;    /* NULL if there is no such program */
    const char *library; /* the libOpenCL that it would get, or NULL */
    bool links, ours;
    const char *remedy;
};

struct program_report diagnose_program(const char *name);
