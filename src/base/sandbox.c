#include "base/sandbox.h"

#include <stdatomic.h>

#include "base/status.h"

static _Atomic enum { NOT_LOOKED, LENIENT, STRICT } last_look;

/* Before Linux 5.9 there is no count, so a filter on top of a container's goes unseen. */
static unsigned long filters_of(struct text *status)
{
    unsigned long count = status_number(status, "Seccomp_filters");
    return count ? count : status_number(status, "Seccomp") != 0;
}

static bool look(void)
{
    TEXT(own);
    TEXT(name);
    TEXT(parent);
    if (!status_read("thread-self", &own))
        return true;
    unsigned long filters = filters_of(&own);
    if (!filters)
        return false;
    text_uint(&name, status_number(&own, "PPid"));
    if (status_read(text_get(&name), &parent))
        return filters > filters_of(&parent);
    /* The parent of a container's first process is out of sight. Unlike the container's runtime,
     * a program must give up new privileges before it can add a filter. */
    return filters > 1 || status_number(&own, "NoNewPrivs");
}

bool sandbox_is_strict_now(void)
{
    bool strict = look();
    last_look = strict ? STRICT : LENIENT;
    return strict;
}

bool sandbox_is_strict(void)
{
    return last_look == NOT_LOOKED ? sandbox_is_strict_now() : last_look == STRICT;
}

bool sandbox_has_filter(void)
{
    TEXT(own);
    return !status_read("thread-self", &own) || filters_of(&own);
}
