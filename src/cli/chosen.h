/* The captured launches that -k, --pid and --rank choose. */
#pragma once

#include "cli/cli.h"
#include "format/launch_list.h"
#include "reader/captures.h"

struct chosen {
    struct captures captures;
    const struct options *options;
    struct launch_list list;
    uint64_t since;       /* by the wall clock: processes that began earlier are passed over */
    VECTOR(bool) matched; /* by term of the list */
};

/* `list` is NULL for all. Ends the command if there is nothing to read. */
void chosen_open(struct chosen *chosen, const char *folder, bool live, const char *list,
                 const struct options *options);
/* As captures_next. */
const struct captured_launch *chosen_next(struct chosen *chosen);
/* After the last: adds a line for each term that named no launch. */
void chosen_list_unmatched(const struct chosen *chosen, struct strings *lines);
void chosen_close(struct chosen *chosen);
