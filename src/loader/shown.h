/* The platforms that programs see. */
#pragma once

#include "loader/platform.h"

struct shown {
    struct platform **platform;
    size_t count;
    struct platform *chosen; /* what a NULL platform stands for */
    bool filtered;           /* OCL_DEVICES or OCL_BIND is at work */
};

/* `shown` must last, and never change again. */
void shown_publish(const struct shown *shown);
/* Empty until then. */
const struct shown *shown_get(void);
/* The platform for an id or for NULL; NULL if there is none. */
struct platform *shown_platform(cl_platform_id id);
