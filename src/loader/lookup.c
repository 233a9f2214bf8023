#include "loader/lookup.h"

#include "loader/shown.h"

static const union api_table *exported;

void lookup_start(const union api_table *exports)
{
    exported = exports;
}

static cl_int loader_info(cl_uint param, size_t size, void *value, size_t *size_ret)
{
    static const char *const answers[] = {NULL, "OpenCL 3.1", PACKAGE_VERSION, "oclmux",
                                          "the oclmux project"};
    if (!param || param >= LENGTH(answers) || (value && size <= strlen(answers[param])))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answers[param], strlen(answers[param]) + 1);
    if (size_ret)
        *size_ret = strlen(answers[param]) + 1;
    return CL_SUCCESS;
}

/* Whether the name is the loader's business, and if so its answer. */
static bool answer_here(const char *name, void **address)
{
    *address = NULL;
    /* A program that moved a driver's dispatch data would cut off every loader in the process. */
    if (!name || strcmp(name, "clIcdSetPlatformDispatchDataKHR") == 0)
        return true;
    enum api_id id = api_find(name);
    if (strcmp(name, "clGetICDLoaderInfoOCLICD") == 0)
        *address = API_ADDRESS(loader_info);
    else if ((size_t)id < API_SLOTS && api_is_extension(id))
        *address = API_ADDRESS(exported->slot[id]);
    return *address;
}

void *lookup_on_any_platform(const char *name)
{
    const struct shown *shown = shown_get();
    void *address;
    if (answer_here(name, &address))
        return address;
    for (size_t i = 0; i < shown->count && !address; i++) {
        const struct platform *platform = shown->platform[i];
        if (!*platform->suffix || !path_ends_with(name, platform->suffix))
            continue;
        address = platform_extension(platform, name);
        if (!address && platform->driver->lookup)
            address = platform->driver->lookup(name);
    }
    return address;
}

void *lookup_on_platform(cl_platform_id platform, const char *name)
{
    const struct platform *own = shown_platform(platform);
    void *address = NULL;
    if (!own || answer_here(name, &address))
        return address;
    /* The default platform stands in for NULL, but one driver's own entry points need it named. */
    return platform || strncmp(name, "clIcd", strlen("clIcd")) != 0 ? platform_extension(own, name)
                                                                    : NULL;
}
