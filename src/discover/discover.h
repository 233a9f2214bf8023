/* Settings in, candidates out. Nothing here loads a library. */
#pragma once

#include "discover/candidate.h"

/* Fills `found` in the order of discovery. Those still VERDICT_PENDING are to be loaded. */
void discover(struct candidates *found);
/* Whether OCL_DRIVERS selects a driver that has only this name. */
bool discover_allows(const char *name);
/* The layer libraries, innermost first. */
struct strings discover_layers(void);

/* For discover's own files: how a library came to be named. */
struct source {
    enum step step;
    const char *origin;
    bool by_user;
    const char *icd;    /* or NULL */
    const char *name;   /* of the .icd or the section, or NULL */
    const char *beside; /* one more folder for a bare name, or NULL */
};

/* Finds the file and adds it, unless it is there already. A NULL library adds a bad .icd. */
struct candidate *discover_add(struct candidates *found, const struct source *source,
                               const char *library);
/* A catalogue driver's library in its usual places, or NULL. */
const char *discover_search(const struct driver_section *section);
/* Applies the sections, OCL_DRIVERS and OCL_DEVICES to the candidates. */
void discover_choose(struct candidates *found);
/* Whether OCL_DRIVERS spells out this name. */
bool discover_asked_for(const char *name);
