#include "loader/platform.h"

static struct platform *_Atomic offered;

void platform_add(struct platform *platform)
{
    platform->next = offered;
    while (!atomic_compare_exchange_weak(&offered, &platform->next, platform))
        ;
}

void platform_forget_all(void)
{
    offered = NULL;
}

struct platform *platform_find(cl_platform_id id)
{
    struct platform *each = offered;
    while (each && each->id != id)
        each = each->next;
    return each;
}

struct platform *platform_of_object(const void *object)
{
    const struct api_object *start = object;
    for (struct platform *each = offered; start && each; each = each->next)
        if (api_table_of(each->id) == start->table &&
            (!platform_table_is_icd2(start->table) || each->table == start->data))
            return each;
    return NULL;
}

void *platform_extension(const struct platform *platform, const char *name)
{
    if (platform->has_lookup)
        return platform->table->clGetExtensionFunctionAddressForPlatform(platform->id, name);
    return platform->driver->lookup ? platform->driver->lookup(name) : NULL;
}
