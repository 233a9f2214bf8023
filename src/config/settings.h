/* The settings and their values. Written during start-up, read-only afterwards. */
#pragma once

#include "base/keep.h"

enum setting {
#define SETTING(id, ...) SETTING_##id,
#define VARIABLE SETTING
#include "config/settings.def"
#undef SETTING
#undef VARIABLE
    SETTINGS
};

enum setting_kind {
    KIND_TEXT,
    KIND_PATH,
    KIND_PATHS,
    KIND_BOOL,
    KIND_COUNT,
    KIND_SECONDS,
    KIND_SIZE,
    KIND_CHOICE
};

struct setting_row {
    const char *variable;
    const char *key; /* in upper case; NULL if it is only a variable */
    enum setting_kind kind;
    const char *argument, *help;
};

/* Of two values for a setting the stronger holds, and of equals the later. Ini files take the
 * strengths below these. */
enum { STRENGTH_VARIABLE = 1 << 20, STRENGTH_FLAG };

struct setting_value {
    const char *text; /* NULL if not set */
    const char *origin;
    uint64_t number; /* a count, nanoseconds, bytes, 0 or 1, or the index of a choice */
    int strength;
};

enum { BIND_NONE, BIND_RANK };
enum { PROBE_AUTO, PROBE_ALWAYS, PROBE_NEVER };
enum { FILL_NONE, FILL_ZERO, FILL_NAN };
enum { LOGGING_WARN, LOGGING_QUIET, LOGGING_DEBUG };

extern const struct setting_row setting_rows[SETTINGS];
extern struct setting_value settings[SETTINGS];

/* The setting with this ini key or flag, in any letter case and with - for _; or SETTINGS. */
enum setting setting_find(const char *key);
/* Sets a value unless a stronger one is set. Returns NULL, or what is wrong with it. */
const char *setting_offer(enum setting id, const char *text, const char *origin, int strength);
/* Where a value came from, for messages: "OCL_DRIVERS=pocl" or "drivers = pocl (FILE:LINE)". */
const char *setting_cite(enum setting id);
const char *setting_key(enum setting id, char separator); /* in lower case */

/* Returns NULL, or what is wrong with `text`. */
const char *setting_parse(enum setting_kind kind, const char *choices, const char *text,
                          uint64_t *number);
bool setting_is_off(const char *text); /* unset, 0, no, off, false */
