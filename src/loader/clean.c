#include "loader/clean.h"

#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

#include "base/image.h"

#define NEWEST API_clGetKernelSuggestedLocalWorkSize

struct cleaner {
    const union api_table *theirs;
    void *handle;      /* of the driver, or NULL */
    struct image home; /* the segment with the table */
    struct image last; /* that a function was in */
    union api_table *ours;
};

static bool locate(struct cleaner *cleaner, api_function function)
{
    return image_holds(&cleaner->last, (uintptr_t)function) ||
           image_at((uintptr_t)function, &cleaner->last);
}

/* A driver that is not linked symbolically, such as Oclgrind, has slots that the dynamic linker
 * bound to the loader's function of that name. Calling those would never end. */
static api_function unbound(struct cleaner *cleaner, enum api_id id, api_function function)
{
    if (!function || !locate(cleaner, function) || cleaner->last.bias == cleaner->home.bias)
        return function;
    struct image self;
    const char *name = api_calls[id].name;
    image_at((uintptr_t)unbound, &self);
    if (cleaner->last.bias != self.bias && API_ADDRESS(function) != dlsym(RTLD_DEFAULT, name))
        return function;
    api_function own =
        cleaner->handle ? API_FUNCTION(api_function, dlsym(cleaner->handle, name)) : NULL;
    return own && locate(cleaner, own) && cleaner->last.bias == cleaner->home.bias ? own : NULL;
}

static void take(struct cleaner *cleaner, enum api_id id, api_function function)
{
    api_function usable = unbound(cleaner, id, function);
    if (usable)
        cleaner->ours->slot[id] = usable;
}

/* The slots that can be read: a table may end where its memory does. */
static size_t readable_slots(const struct cleaner *cleaner, size_t promised)
{
    uintptr_t start = (uintptr_t)cleaner->theirs;
    uintptr_t page = (uintptr_t)getpagesize();
    uintptr_t end = cleaner->home.end;
    if (!end)
        end = (start + promised * sizeof(api_function) + page - 1) / page * page;
    return (end - start) / sizeof(api_function);
}

/* Some linkers put constants in the segment of the code, after it. */
static bool is_code(struct cleaner *cleaner, api_function function, bool promised)
{
    if (!locate(cleaner, function))
        return promised;
    return cleaner->last.code && (promised || (uintptr_t)function <= cleaner->last.last_function);
}

/* A platform's version promises some slots. Many drivers fill more, so further slots count until
 * one points at something other than code, as AMD's do after slot 145. The word after a table can
 * be code by chance, so the newest slot counts only if promised. */
__attribute__((no_sanitize_address)) static void copy_slots(struct cleaner *cleaner,
                                                            unsigned version)
{
    size_t promised = 0;
    while (promised < API_SLOTS && api_calls[promised].version <= LARGER(version, 10))
        promised++;
    size_t end = SMALLER(LARGER(promised, NEWEST), readable_slots(cleaner, promised));
    for (enum api_id id = 0; id < end; id++) {
        api_function function = cleaner->theirs->slot[id];
        if (!function || !api_calls[id].count)
            continue;
        if (is_code(cleaner, function, id < promised))
            take(cleaner, id, function);
        else if (id >= promised)
            break;
    }
}

static struct cleaner cleaner_for(const union api_table *theirs, const struct driver *driver)
{
    struct cleaner cleaner = {.theirs = theirs, .handle = driver ? driver->handle : NULL};
    if (!image_at((uintptr_t)theirs, &cleaner.home) && driver) {
        image_at((uintptr_t)driver->list, &cleaner.home);
        cleaner.home.end = 0;
    }
    return cleaner;
}

static bool begin_copy(struct cleaner *cleaner)
{
    cleaner->ours = keep_alloc(sizeof *cleaner->ours);
    if (cleaner->ours)
        *cleaner->ours = clean_missing;
    return cleaner->ours;
}

static unsigned version_of(const struct platform *platform)
{
    char text[1024] = "";
    platform->table->clGetPlatformInfo(platform->id, CL_PLATFORM_VERSION, sizeof text - 1, text,
                                       NULL);
    return api_parse_version(text);
}

static bool lacks(const struct cleaner *cleaner, enum api_id id)
{
    return cleaner->ours->slot[id] == clean_missing.slot[id];
}

static const char *fill_icd2(struct cleaner *cleaner, const struct platform *platform)
{
    void *(*lookup)(const char *) = platform->driver->lookup;
    void *(*get)(cl_platform_id, const char *) = NULL;
    cl_int (*set)(cl_platform_id, void *) = NULL;
    if (lookup) {
        get = API_FUNCTION(__typeof__(get), lookup("clIcdGetFunctionAddressForPlatformKHR"));
        set = API_FUNCTION(__typeof__(set), lookup("clIcdSetPlatformDispatchDataKHR"));
    }
    if (!get || !set)
        return "it claims cl_khr_icd 2 but lacks its functions";
    for (enum api_id id = 0; id <= NEWEST; id++)
        if (api_calls[id].count)
            take(cleaner, id, API_FUNCTION(api_function, get(platform->id, api_calls[id].name)));
    /* Other loaders in the process read this too, so it is a plain table that never moves. */
    return set(platform->id, cleaner->ours) == CL_SUCCESS ? NULL : "it refused its dispatch data";
}

const char *clean_platform(struct platform *platform)
{
    const union api_table *theirs = api_table_of(platform->id);
    struct cleaner cleaner = cleaner_for(theirs, platform->driver);
    if (platform_table_is_icd2(theirs) !=
        ((uintptr_t)theirs->slot[API_clUnloadCompiler] == API_ICD2_TAG))
        return "its table has only one of the two tags of cl_khr_icd 2";
    if (!begin_copy(&cleaner))
        return "out of memory";
    platform->table = cleaner.ours;
    if (platform_table_is_icd2(theirs)) {
        const char *wrong = fill_icd2(&cleaner, platform);
        if (wrong)
            return wrong;
    } else {
        take(&cleaner, API_clGetPlatformInfo, theirs->slot[API_clGetPlatformInfo]);
        if (lacks(&cleaner, API_clGetPlatformInfo))
            return "its platform has no clGetPlatformInfo";
        copy_slots(&cleaner, version_of(platform));
    }
    platform->has_lookup = !lacks(&cleaner, API_clGetExtensionFunctionAddressForPlatform);
    return NULL;
}

const union api_table *clean_stranger(const union api_table *theirs)
{
    struct cleaner cleaner = cleaner_for(theirs, NULL);
    if (!begin_copy(&cleaner))
        return NULL;
    if (cleaner.home.end && *cleaner.home.path)
        cleaner.handle = dlopen(cleaner.home.path, RTLD_LAZY | RTLD_NOLOAD);
    copy_slots(&cleaner, 10);
    return cleaner.ours;
}

static api_function ask_by_name(const struct platform *platform, enum api_id id)
{
    if (!platform)
        return NULL;
    int error = errno;
    struct cleaner cleaner = cleaner_for(api_table_of(platform->id), platform->driver);
    void *address = platform_extension(platform, api_calls[id].name);
    api_function function = unbound(&cleaner, id, API_FUNCTION(api_function, address));
    errno = error;
    if (!function && id == NEWEST)
        return ask_by_name(platform, API_clGetKernelSuggestedLocalWorkSizeKHR);
    return function;
}

api_function clean_function(const struct platform *platform, enum api_id id)
{
    api_function filled = platform->table->slot[id];
    api_function named = filled == clean_missing.slot[id] ? ask_by_name(platform, id) : NULL;
    return named ? named : filled;
}

/* Constant for each row, so that most of the stubs are two instructions. */
#define ENDS_IN(string, suffix) (strcmp(&(string)[sizeof(string) - sizeof(suffix)], suffix) == 0)
#define MAY_COME_BY_NAME(name, group) \
    (API_##name == NEWEST || GROUP_##group == GROUP_INTEROP || ENDS_IN(#name, "KHR") || \
     ENDS_IN(#name, "EXT"))

#define GAP(name)
#define CALL(name, version, type, kind, route, group, role, ...) \
    static type missing_##name(API_PARAMS(__VA_ARGS__)) \
    { \
        api_function named = NULL; \
        if (MAY_COME_BY_NAME(name, group)) \
            named = ask_by_name(platform_of_object(API_OBJECT_##route(__VA_ARGS__)), API_##name); \
        if (!named) \
            API_FAIL_##kind(CL_INVALID_OPERATION); \
        API_RETURN_##kind((__typeof__(&missing_##name))named)(API_ARGS(__VA_ARGS__)); \
    }
#include "api/calls.def"
#undef CALL

const union api_table clean_missing = {
#define CALL(name, ...) .name = missing_##name,
#include "api/calls.def"
};
