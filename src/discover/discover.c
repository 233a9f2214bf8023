/* The places that drivers and layers come from. */
#include "discover/discover.h"

#include <errno.h>

#include "base/log.h"
#include "discover/add.h"
#include "discover/choose.h"
#include "discover/pointer.h"
#include "discover/resolve.h"

static const char *const system_folders[] = {
    "/etc/OpenCL/vendors",
    "/usr/local/etc/OpenCL/vendors",
    "/usr/share/OpenCL/vendors",
    "/usr/share/defaults/etc/OpenCL/vendors",
    "/run/opengl-driver/etc/OpenCL/vendors",
};

static void add_icd(struct candidates *found, struct source source, const char *icd)
{
    const char *why = NULL;
    const char *library = found->count < CANDIDATES_LIMIT ? pointer_read(icd, &why) : NULL;
    const char *name = path_name(icd);
    source.icd = icd;
    source.name = keep_span(name, strlen(name) - SMALLER(strlen(name), strlen(".icd")));
    source.beside = path_folder(icd);
    struct candidate *candidate = add_candidate(found, &source, library);
    if (candidate && !library)
        candidate_judge(candidate, VERDICT_BAD_ICD, why);
}

static bool add_folder(struct candidates *found, struct source source, const char *folder)
{
    struct strings files = {0};
    if (!folder_list(folder, ".icd", &files))
        return false;
    for (size_t i = 0; i < files.count; i++)
        add_icd(found, source, files.item[i]);
    return true;
}

/* A user's folder with no .icd file may be the folder of the driver itself. */
static void add_known_in(struct candidates *found, struct source source, const char *folder)
{
    for (const struct driver_section *each = config.ini.drivers; each; each = each->next) {
        struct strings names = strings_split(each->key[DRIVER_NAMES].text, ":");
        for (size_t i = 0; i < names.count; i++)
            if (file_exists(path_join(folder, names.item[i])))
                add_candidate(found, &source, path_join(folder, names.item[i]));
    }
}

/* A folder, an .icd file or a library. */
static void add_entry(struct candidates *found, struct source source, const char *entry)
{
    const char *path = path_absolute(entry);
    size_t before = found->count;
    source.by_user = strncmp(path, system_folders[0], strlen(system_folders[0])) != 0 ||
                     path_ends_with(path, ".icd");
    if (add_folder(found, source, path)) {
        if (found->count == before && tier_is_setting(source.tier))
            add_known_in(found, source, path);
        return;
    }
    int error = errno;
    bool is_file = error == ENOTDIR;
    if (path_ends_with(entry, ".icd"))
        add_icd(found, source, path);
    else if (is_file || strstr(path_name(entry), ".so"))
        add_candidate(found, &source, is_file ? path : entry);
    else
        log_problem("%s: %s: %s", source.origin, entry, strerror(error));
}

static void add_list(struct candidates *found, enum tier tier, const char *origin, const char *list)
{
    struct strings entries = strings_split(list, ":");
    for (size_t i = 0; i < entries.count; i++)
        add_entry(found, (struct source){.tier = tier, .origin = origin}, entries.item[i]);
}

static void add_setting(struct candidates *found, enum tier tier, enum setting id)
{
    add_list(found, tier, settings[id].origin, settings[id].text);
}

static void add_ini(struct candidates *found)
{
    for (size_t i = 0; i < SMALLER(config.ini.vendor_paths.count, config.ini.vendor_origins.count);
         i++)
        add_list(found, TIER_INI, config.ini.vendor_origins.item[i],
                 config.ini.vendor_paths.item[i]);
    for (const struct driver_section *each = config.ini.drivers; each; each = each->next) {
        const struct setting_value *library = &each->key[DRIVER_LIBRARY];
        struct source source = {TIER_INI, library->origin, true,
                                NULL,     each->name,      each->library_folder};
        if (library->text)
            add_candidate(found, &source, library->text);
    }
}

static void add_usual(struct candidates *found, enum tier tier, bool by_user, const char *folder)
{
    if (folder)
        add_folder(found, (struct source){.tier = tier, .origin = folder, .by_user = by_user},
                   folder);
}

/* conda links other folders of .icd files into its own. */
static void add_conda(struct candidates *found, const char *prefix)
{
    const char *folder = path_join(prefix, "etc/OpenCL/vendors");
    struct strings inside = {0};
    if (folder_list(folder, "", &inside))
        add_usual(found, TIER_USER, false, folder);
    for (size_t i = 0; i < inside.count; i++)
        if (!path_ends_with(inside.item[i], ".icd"))
            add_usual(found, TIER_SYSTEM, false, inside.item[i]);
}

static bool is_named(const struct candidates *found, const char *name)
{
    for (size_t i = 0; i < found->count; i++) {
        const struct candidate *each = found->item[i];
        if (each->verdict == VERDICT_PENDING && *each->path == '/' &&
            strings_have(&each->names, name))
            return true;
    }
    return false;
}

static void add_catalogue(struct candidates *found)
{
    for (const struct driver_section *each = config.ini.drivers; each; each = each->next) {
        bool wanted = (each->key[DRIVER_SEARCH].number || choose_is_asked_for(each->name)) &&
                      choose_allows(each->name);
        const char *path = wanted && !is_named(found, each->name) ? add_search(each) : NULL;
        struct source source = {
            .tier = TIER_CATALOGUE, .origin = "the catalogue", .name = each->name};
        if (path)
            add_candidate(found, &source, path);
    }
}

static void add_defaults(struct candidates *found)
{
    const char *home = env_config_home();
    const char *conda = env_get("CONDA_PREFIX");
    add_usual(found, TIER_USER, true, home ? path_join(home, "OpenCL/vendors") : NULL);
    if (conda)
        add_conda(found, conda);
    add_usual(found, TIER_USER, false, config_tree_etc("OpenCL/vendors"));
    for (size_t i = 0; i < LENGTH(system_folders); i++)
        add_usual(found, TIER_SYSTEM, false, system_folders[i]);
}

/* pyopencl's wheels bring a loader of their own, which also reads this folder, where the wheel of
 * PoCL puts its driver. */
static void add_pyopencl(struct candidates *found)
{
    const char *home = env_get("PYOPENCL_HOME");
    add_usual(found, TIER_SYSTEM, false, home ? path_join(path_absolute(home), ".libs") : NULL);
}

/* As under ocl-icd, a bare NAME.icd is looked for in the vendors folder first. */
static void add_icd_vendors(struct candidates *found)
{
    const struct setting_value *value = &settings[SETTING_OCL_ICD_VENDORS];
    const char *folder = settings[SETTING_OPENCL_VENDOR_PATH].text;
    const char *inside = path_join(folder ? folder : system_folders[0], value->text);
    bool bare = !strchr(value->text, '/') && path_ends_with(inside, ".icd") && file_exists(inside);
    add_list(found, TIER_USER, value->origin, bare ? inside : value->text);
    if (file_exists(path_join(value->text, ".")))
        add_pyopencl(found);
}

void discover(struct candidates *found)
{
    found->count = 0;
    add_setting(found, TIER_VARIABLES, SETTING_VENDOR_PATH);
    add_setting(found, TIER_VARIABLES, SETTING_OCL_ICD_FILENAMES);
    add_ini(found);
    if (settings[SETTING_OCL_ICD_VENDORS].text) {
        add_icd_vendors(found);
    } else if (settings[SETTING_OPENCL_VENDOR_PATH].text) {
        add_setting(found, TIER_USER, SETTING_OPENCL_VENDOR_PATH);
        add_pyopencl(found);
    } else {
        add_defaults(found);
        add_pyopencl(found);
        add_catalogue(found);
    }
    choose_candidates(found);
    resolve_done();
}

struct strings discover_layers(void)
{
    const char *named = settings[SETTING_OPENCL_LAYER_PATH].text;
    struct strings folders = strings_split(named ? named : "/etc/OpenCL/layers", ":");
    struct strings files = {0};
    for (size_t i = 0; i < folders.count; i++)
        if (!folder_list(path_absolute(folders.item[i]), ".lay", &files) && named)
            log_problem("OPENCL_LAYER_PATH: %s: %s", folders.item[i], strerror(errno));
    struct strings layers = {0};
    for (size_t i = 0; i < files.count; i++) {
        const char *why;
        const char *library = pointer_read(files.item[i], &why);
        if (library)
            strings_add(&layers, library);
        else if (named)
            log_problem("%s: %s", files.item[i], why);
    }
    struct strings listed = strings_split(settings[SETTING_OPENCL_LAYERS].text, ":");
    for (size_t i = 0; i < listed.count; i++)
        strings_add(&layers, listed.item[i]);
    return layers;
}
