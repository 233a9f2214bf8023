/* Getting a tried plan: from memory, or from the helper. */
#pragma once

#include "loader/load.h"
#include "trial/plan.h"

struct client {
    const struct driver *drivers;
    struct needs needs;
    const char *helper;   /* its path */
    uint64_t latest_loss; /* by the wall clock: a plan from before it is not trusted */

    /* The rest starts as zeros. */
    const char *memo_path;
    struct unseen *staying; /* the helper, while it keeps the drivers started */
};

/* Turns a proposed plan into a tried one, if it can. Returns what it did, in words. */
const char *client_settle(struct client *client, struct plan *plan);
/* Once the program has started its drivers, the helper may go; the second waits until it has. */
void client_release_helper(const struct client *client);
void client_dismiss_helper(struct client *client);
/* Makes the next start run a trial. */
void client_forget_plan(const struct client *client);
