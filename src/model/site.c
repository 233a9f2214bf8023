#include "model/site.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "base/file.h"
#include "base/must.h"

struct site site_of(const struct process *process, uint64_t caller)
{
    const struct module *module = process_module(process, caller);
    if (!module)
        return (struct site){NULL, caller, 0};
    return (struct site){module->path, caller - module->file.bias, module->file.modified};
}

uint64_t site_hash(const struct site *site)
{
    return hash_number(hash_string(0, site->module ? site->module : ""), site->offset);
}

struct place site_place(const struct site *site)
{
    struct stat file;
    if (site->modified == MODULE_IS_SCRIPT)
        return (struct place){.file = site->module, .line = (int)(site->offset & INT32_MAX)};
    if (!site->module || stat(site->module, &file) != 0 || !S_ISREG(file.st_mode) ||
        (uint64_t)file.st_mtime != site->modified)
        return (struct place){0};
    /* A return address belongs to the instruction after the call. */
    return debuginfo_place(site->module, site->offset - 1);
}

static bool is_in_cl_namespace(const struct place *place)
{
    return place->symbol && fnmatch("_ZN?(K)2cl*", place->symbol, FNM_EXTMATCH) == 0;
}

/* Remembered, as a failure may repeat a million times. */
static bool is_in_wrapper(const struct process *process, uint64_t caller)
{
    static struct map known;
    struct site site = site_of(process, caller);
    uint64_t key = hash_number(site_hash(&site), site.modified);
    if (map_get(&known, key) == MAP_NONE) {
        struct place place = site_place(&site);
        must(map_put(&known, key,
                     place.file ? debuginfo_is_wrapper(place.file) : is_in_cl_namespace(&place)));
    }
    return map_get(&known, key);
}

uint64_t site_of_user(const struct process *process, const struct open_call *open)
{
    uint64_t caller = open->call.caller;
    for (size_t i = 0; i < open->caller_count && is_in_wrapper(process, caller); i++)
        caller = open->callers[i];
    return caller;
}

/* Templates make the parameters of a C++ function fill a screen. */
static const char *shortened(const char *function)
{
    enum { LONGEST = 72 };
    const char *at = strrchr(function, ')');
    if (!at || strlen(function) <= LONGEST)
        return function;
    for (int depth = 1; depth && at > function; depth += (*at == ')') - (*at == '('))
        at--;
    return keep_format("%.*s(...)", (int)(at - function), function);
}

const char *site_text(const struct site *site)
{
    struct place place = site_place(site);
    const char *function = place.function ? shortened(place.function) : "";
    if (place.file)
        return keep_format("%s%s%s:%d", function, *function ? " at " : "", place.file, place.line);
    return keep_format("%s%s%s%s0x%" PRIx64, function, *function ? " in " : "",
                       site->module ? site->module : "", site->module ? "+" : "", site->offset);
}

const char *site_text_at(const struct process *process, uint64_t caller)
{
    struct site site = site_of(process, caller);
    return site_text(&site);
}
