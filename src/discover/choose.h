/* Which candidates to load. */
#pragma once

#include "discover/candidate.h"

/* Applies the sections, OCL_DRIVERS and OCL_DEVICES to the candidates. */
void choose_candidates(struct candidates *found);
/* Whether OCL_DRIVERS selects a driver that has only this name. */
bool choose_allows(const char *name);
/* Whether OCL_DRIVERS spells out this name. */
bool choose_is_asked_for(const char *name);
