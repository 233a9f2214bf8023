/* One attempt to load a plan, in a child process. */
#pragma once

#include "loader/plan.h"

enum attempt {
    ATTEMPT_DONE,     /* the plan now holds each driver's verdict */
    ATTEMPT_CASUALTY, /* one more of its steps is now fatal */
    ATTEMPT_UNCLEAR,  /* it died while several drivers were at work */
    ATTEMPT_FAILED    /* through no driver's fault */
};

/* Each driver stays loaded, and to blame, for `linger_ns` more. */
enum attempt attempt(struct driver *drivers, struct plan *plan, uint64_t linger_ns);
