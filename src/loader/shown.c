#include "loader/shown.h"

static const struct shown nothing;
static const struct shown *_Atomic published = &nothing;

void shown_publish(const struct shown *shown)
{
    published = shown;
}

const struct shown *shown_get(void)
{
    return published;
}

struct platform *shown_platform(cl_platform_id id)
{
    return id ? platform_find(id) : shown_get()->chosen;
}
