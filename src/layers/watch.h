/* What the settings ask to have watched. */
#pragma once

#include "config/settings.h"
#include "format/selection.h"

bool watch_wants_text(void);
bool watch_wants_recording(void);

/* The setting's list of calls, or NULL if it is off. */
const char *watch_list(enum setting id);
/* Reports a term of that list that names nothing. */
void watch_check_list(enum setting id);

struct watch_choice {
    bool watched;
    uint8_t tag; /* TAG_HIDDEN, TAG_QUIET or 0 */
};

/* A choice for each call, by a list that may be NULL for all. Calls with one of the `needed` roles
 * are watched even if it does not select them, but hidden. */
void watch_choose(const char *list, uint64_t needed, struct watch_choice choices[API_CALLS]);
