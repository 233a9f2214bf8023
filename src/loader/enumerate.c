#include "loader/enumerate.h"

#include "loader/clean.h"
#include "loader/route.h"

enum { PLATFORMS_LIMIT = 256 }; /* of one driver */

/* Returns NULL, or why the platform cannot be used. */
static const char *adopt(struct platform *platform)
{
    if (!platform->id || !api_table_of(platform->id))
        return "its platform has no dispatch table";
    if (platform_find(platform->id))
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
    platform_add(platform);
    return NULL;
}

void enumerate_platforms(struct driver *driver)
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
        candidate_judge(driver->candidate, VERDICT_LOADED, NULL);
    else
        candidate_judge(driver->candidate, VERDICT_NO_PLATFORM, wrong);
}

static cl_uint count_of(const struct platform *platform, cl_device_type type)
{
    cl_uint count = 0;
    cl_int error = platform->table->clGetDeviceIDs(platform->id, type, 0, NULL, &count);
    return error == CL_SUCCESS ? count : 0;
}

void enumerate_device_counts(struct driver *driver)
{
    for (size_t i = 0; i < driver->platform_count; i++) {
        struct platform *platform = &driver->platform[i];
        platform->counts.gpus = count_of(platform, CL_DEVICE_TYPE_GPU);
        platform->counts.cpus = count_of(platform, CL_DEVICE_TYPE_CPU);
        platform->counts.total = count_of(platform, CL_DEVICE_TYPE_ALL);
    }
    driver->awake = true;
}
