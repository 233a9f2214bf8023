#include "cli/diagnose_setup.h"

#include <sys/vfs.h>

#include "cli/diagnose.h"
#include "discover/discover.h"
#include "format/faults.h"
#include "format/launch_list.h"
#include "format/selection.h"
#include "loader/user_layers.h"

static void complain(struct strings *problems, enum setting id, const char *wrong)
{
    if (wrong)
        strings_add(problems, keep_format("%s: %s", setting_cite(id), wrong));
}

void diagnose_settings(struct strings *problems)
{
    const enum setting lists[] = {SETTING_TRACE, SETTING_RECORD_CALLS};
    for (size_t i = 0; i < LENGTH(lists); i++)
        if (!setting_is_off(settings[lists[i]].text))
            complain(problems, lists[i], selection_check(settings[lists[i]].text));
    if (!setting_is_off(settings[SETTING_CAPTURE].text))
        complain(problems, SETTING_CAPTURE,
                 launch_list_parse(settings[SETTING_CAPTURE].text, &(struct launch_list){0}));
    const struct strings rules = strings_split(settings[SETTING_INJECT].text, ",");
    for (size_t i = 0; i < rules.count && !setting_is_off(settings[SETTING_INJECT].text); i++)
        complain(problems, SETTING_INJECT, fault_parse(rules.item[i], &(struct fault){0}));
    const struct strings layers = discover_layers();
    for (size_t i = 0; i < layers.count; i++) {
        const char *wrong = user_layers_check(layers.item[i]);
        if (wrong)
            strings_add(problems,
                        keep_format("the layer %s cannot be used: %s", layers.item[i], wrong));
    }
}

/* The name of the file system that holds the path, or would, if that is a network's; or NULL. */
static const char *network_under(const char *path)
{
    static const struct {
        uint32_t magic;
        const char *name;
    } networks[] = {{0x6969, "NFS"},        {0x0bd00bd0, "Lustre"}, {0x47504653, "GPFS"},
                    {0x19830326, "BeeGFS"}, {0x00c36400, "CephFS"}, {0xaad7aaea, "PanFS"},
                    {0xff534d42, "CIFS"},   {0xfe534d42, "SMB"},    {0x5346414f, "AFS"}};
    struct statfs is;
    while (statfs(path, &is) != 0) {
        if (strcmp(path, path_folder(path)) == 0)
            return NULL;
        path = path_folder(path);
    }
    for (size_t i = 0; i < LENGTH(networks); i++)
        if ((uint32_t)is.f_type == networks[i].magic)
            return networks[i].name;
    return NULL;
}

static const struct cache {
    const char *driver;
    const char *variable;    /* that moves it */
    const char *in_home;     /* where it lies otherwise; */
    const char *in_xdg_home; /* or in $XDG_CACHE_HOME, if the driver follows that */
} caches[] = {
    {"nvidia", "CUDA_CACHE_PATH", ".nv/ComputeCache", NULL},
    {"amd", "AMD_COMGR_CACHE_DIR", ".cache/comgr", "comgr"},
    {"intel", "NEO_CACHE_DIR", ".cache/neo_compiler_cache", "neo_compiler_cache"},
    {"pocl", "POCL_CACHE_DIR", ".cache/pocl", "pocl"},
    {"rusticl", "MESA_SHADER_CACHE_DIR", ".cache/mesa_shader_cache", "mesa_shader_cache"},
};

static const char *folder_of(const struct cache *cache)
{
    if (env_get(cache->variable))
        return path_absolute(env_get(cache->variable));
    if (cache->in_xdg_home && env_get("XDG_CACHE_HOME"))
        return path_join(env_get("XDG_CACHE_HOME"), cache->in_xdg_home);
    return env_get("HOME") ? path_join(env_get("HOME"), cache->in_home) : NULL;
}

static bool offers_devices(const char *driver)
{
    for (size_t i = 0; i < loader.found.count; i++)
        if (strings_have(&loader.found.item[i]->names, driver) &&
            diagnose_candidate(loader.found.item[i]).devices)
            return true;
    return false;
}

void diagnose_caches(struct strings *notes)
{
    for (const struct cache *cache = caches; cache < caches + LENGTH(caches); cache++) {
        const char *folder = offers_devices(cache->driver) ? folder_of(cache) : NULL;
        const char *network = folder ? network_under(path_absolute(folder)) : NULL;
        if (network)
            strings_add(notes,
                        keep_format("the kernel cache of %s, %s, is on a network file system (%s), "
                                    "where ranks that build at once can fail or hang; set %s to a "
                                    "folder on the node",
                                    cache->driver, folder, network, cache->variable));
    }
}
