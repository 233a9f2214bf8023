/* In the helper: finding the order in which the most drivers work. */
#pragma once

#include "trial/attempt.h"

struct search {
    struct attempt attempt; /* its child keeps the drivers started, as long as it may */
    uint64_t took_ns;       /* to load them once */
    bool can_stay;          /* the program could load them beside that child */
};

/* Improves the plan and fills in its fates. False if the trial could not be done. */
bool search_best_plan(struct search *search, struct plan *plan);
