/* Asking a driver for its platforms. */
#include "loader/clean.h"
#include "loader/route.h"

enum { PLATFORMS_LIMIT = 256 }; /* of one driver */

static struct platform *_Atomic offered;

struct platform *driver_platform(cl_platform_id id)
{
    struct platform *each = offered;
    while (each && each->id != id)
        each = each->next;
    return each;
}

void driver_forget_platforms(void)
{
    offered = NULL;
}

void *driver_extension(const struct platform *platform, const char *name)
{
    const union api_table *table = platform->table;
    if (table->clGetExtensionFunctionAddressForPlatform !=
        clean_missing.clGetExtensionFunctionAddressForPlatform)
        return table->clGetExtensionFunctionAddressForPlatform(platform->id, name);
    return platform->driver->lookup ? platform->driver->lookup(name) : NULL;
}

/* Returns NULL, or why the platform cannot be used. */
static const char *adopt(struct platform *platform)
{
    if (!platform->id || !api_table_of(platform->id))
        return "its platform has no dispatch table";
    if (driver_platform(platform->id))
        return "another driver offers the same platform";
    const char *wrong = clean_platform(platform);
    if (wrong)
        return wrong;
    if (!route_add(api_table_of(platform->id), platform->table))
        return "out of memory";
    char suffix[64] = "";
    platform->table->clGetPlatformInfo(platform->id, CL_PLATFORM_ICD_SUFFIX_KHR, sizeof suffix - 1,
                                       suffix, NULL);
    platform->suffix = keep_string(suffix);
    platform->next = offered;
    while (!atomic_compare_exchange_weak(&offered, &platform->next, platform))
        ;
    return NULL;
}

void driver_enumerate(struct driver *driver)
{
    /* Without hardware, drivers answer with any error, or with success and the count untouched. */
    cl_platform_id ids[PLATFORMS_LIMIT] = {0};
    cl_uint count = 0;
    const char *wrong = "it offers no platform";
    if (driver->list(0, NULL, &count) != CL_SUCCESS)
        count = 0;
    count = SMALLER(count, PLATFORMS_LIMIT);
    if (count && driver->list(count, ids, NULL) == CL_SUCCESS)
        driver->platform = keep_alloc(count * sizeof *driver->platform);
    for (cl_uint i = 0; driver->platform && i < count; i++) {
        struct platform *platform = &driver->platform[driver->platform_count];
        platform->id = ids[i];
        platform->driver = driver;
        const char *refusal = adopt(platform);
        if (refusal)
            wrong = refusal;
        else
            driver->platform_count++;
    }
    if (driver->platform_count)
        candidate_judge(driver->from, VERDICT_LOADED, NULL);
    else
        candidate_judge(driver->from, VERDICT_NO_PLATFORM, wrong);
}
