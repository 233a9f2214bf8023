/* The verbs and their flags, as tables. */
#pragma once

#include "cli/cli.h"
#include "config/settings.h"

enum operands {
    TAKES_NOTHING,
    TAKES_PROGRAM,
    TAKES_FOLDER,
    TAKES_FOLDERS, /* one or two */
    TAKES_COMMAND,
    TAKES_EITHER, /* a command or a folder */
};

struct verb {
    const char *name;
    int (*run)(const struct options *);
    enum operands takes;
    const char *flags, *required; /* by their letters */
    uint64_t settings;            /* a bit for each that its help lists */
    const char *usage, *help, *example;
};

/* Only the lower-case letters are also short flags. */
struct flag {
    char letter;
    const char *verbs; /* for which the row holds; NULL for all others that have the letter */
    const char *name, *argument, *help;
};

/* Ends with one that has no name. */
extern const struct verb verbs[];

/* NULL if there is none. */
const struct verb *verb_named(const char *name);
/* The verb's flag of that letter, which it must have. */
const struct flag *verb_flag(const struct verb *verb, char letter);

static inline bool verb_takes_command(const struct verb *verb)
{
    return verb->takes == TAKES_COMMAND || verb->takes == TAKES_EITHER;
}

/* As in `--hide-empty`, `--device-time[=N]` and `--capture[=LIST]`. */
static inline bool setting_may_stand_alone(enum setting id)
{
    return setting_rows[id].kind == KIND_BOOL || setting_rows[id].kind == KIND_COUNT ||
           id == SETTING_CAPTURE;
}
