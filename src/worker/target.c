#include "worker/target.h"

#include <strings.h>

#include "base/log.h"
#include "base/must.h"
#include "discover/add.h"
#include "discover/discover.h"
#include "format/render_value.h"
#include "loader/loader.h"
#include "replay/message.h"
#include "trial/tool.h"

static VECTOR(struct target) targets;
static bool wants_original;

static void set(enum setting id, const char *value)
{
    setting_offer(id, value, "--against", STRENGTH_FLAG);
}

static const struct driver_section *section_named(const char *name)
{
    for (const struct driver_section *each = config.ini.drivers; each; each = each->next)
        if (strcasecmp(each->name, name) == 0)
            return each;
    return NULL;
}

static bool is_discovered(const char *name)
{
    static struct candidates found;
    discover(&found);
    for (size_t i = 0; i < found.count; i++)
        if (strings_have(&found.item[i]->names, name))
            return true;
    return false;
}

/* The variables that chose the program's own device must not hide the other. */
static void choose(const char *what)
{
    const struct driver_section *section = section_named(what);
    set(SETTING_BIND, "none");
    set(SETTING_DEVICES, "all");
    if (settings[SETTING_DRIVERS].strength >= STRENGTH_VARIABLE)
        set(SETTING_DRIVERS, "all");
    bool discovered = is_discovered(what);
    const char *library = section && !discovered ? add_search(section) : NULL;
    if (library)
        set(SETTING_VENDOR_PATH, library);
    set(section || discovered ? SETTING_DRIVERS : SETTING_DEVICES, what);
}

static void explain_absence(const char *what, struct text *reason)
{
    const struct strings *problems = log_problems();
    const struct driver_section *section = section_named(what);
    for (size_t i = 0; i < problems->count; i++)
        text_item(reason, "; ", problems->item[i]);
    if (!reason->size)
        text_format(reason, "%s offers no device here", wants_original ? "OpenCL" : what);
    if (section && section->key[DRIVER_NEEDS].text)
        text_format(reason, "; it needs %s", section->key[DRIVER_NEEDS].text);
}

static void add_target(const struct device *device)
{
    char name[256] = "";
    const struct platform *platform = device->platform;
    platform->table->clGetPlatformInfo(platform->id, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    *MUST_ADD(&targets) = (struct target){
        .device = device,
        .cl = platform->table,
        .platform = keep_string(text_trim(name)),
        .driver_version = device_string(device, CL_DRIVER_VERSION),
    };
}

bool targets_load(const char *library, const char *what, struct text *reason)
{
    wants_original = strcasecmp(what, WORKER_SAME) == 0;
    config_load(library, "oclmux");
    if (!wants_original)
        choose(what);
    trial_load_for_tool();
    loader_report();
    FOR_EACH_DEVICE (each, shown_get())
        if (each->shown)
            add_target(each);
    if (!targets.count)
        explain_absence(what, reason);
    return targets.count;
}

/* Drivers pad their names with blanks. */
static bool same_name(const char *trimmed, const char *other)
{
    TEXT(copy);
    text_format(&copy, "%s ", other);
    text_get(&copy);
    must(!copy.failed);
    return strcmp(trimmed, text_trim(copy.data)) == 0;
}

bool target_is_of_vendor(const struct target *target, const struct captured_device *original)
{
    return same_name(target->platform, original->platform);
}

bool target_is_like(const struct target *target, const struct captured_device *original)
{
    return target_is_of_vendor(target, original) && same_name(target->device->name, original->name);
}

static bool is_original(const struct target *target, const struct captured_device *original)
{
    return target_is_like(target, original) &&
           same_name(target->driver_version, original->driver_version);
}

static struct target *pick(const struct captured_device *original)
{
    FOR_EACH (each, &targets)
        if (is_original(each, original) == wants_original)
            return each;
    FOR_EACH (each, &targets)
        if (target_is_like(each, original))
            return each;
    return NULL;
}

static bool open_queue(struct target *target, struct text *reason)
{
    cl_device_id id = target->device->id;
    cl_int status = CL_SUCCESS;
    if (!target->context)
        target->context = target->cl->clCreateContext(NULL, 1, &id, NULL, NULL, &status);
    if (!target_accepts(status, "clCreateContext", reason)) {
        TEXT_LITERAL(reason,
                     "; if it admits one process at a time, record first and compare after");
        return false;
    }
    target->queue = target->cl->clCreateCommandQueue(target->context, id, 0, &status);
    return target_accepts(status, "clCreateCommandQueue", reason);
}

const struct target *target_for(const struct captured_device *original, struct text *reason)
{
    struct target *target = pick(original);
    if (!target)
        text_format(reason, "its own device, %s, is not here", original->name);
    return target && (target->queue || open_queue(target, reason)) ? target : NULL;
}

uint64_t target_number(const struct target *target, cl_device_info param)
{
    uint64_t number = 0;
    cl_int status =
        target->cl->clGetDeviceInfo(target->device->id, param, sizeof number, &number, NULL);
    return status == CL_SUCCESS ? number : 0;
}

bool target_accepts(cl_int status, const char *what, struct text *reason)
{
    if (status != CL_SUCCESS) {
        text_format(reason, "%s fails with ", what);
        render_error(reason, status);
    }
    return status == CL_SUCCESS;
}
