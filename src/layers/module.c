/* Opens the module (module.h), and stands for its layers in the chain. */
#include "layers/module.h"

#include <dlfcn.h>

#include "base/log.h"
#include "config/config.h"
#include "layers/chain.h"

static const struct layer *inside;

static const void *caller(void)
{
    return chain_caller;
}

/* The first that asks for the module, or SETTINGS. */
static enum setting asking_setting(void)
{
    if (!setting_is_off(settings[SETTING_CAPTURE].text))
        return SETTING_CAPTURE;
    if (settings[SETTING_SOURCES].text)
        return SETTING_SOURCES;
    if (settings[SETTING_BUILD_OPTIONS].text)
        return SETTING_BUILD_OPTIONS;
    if (settings[SETTING_SERIAL].number)
        return SETTING_SERIAL;
    return settings[SETTING_FILL].number != FILL_NONE ? SETTING_FILL : SETTINGS;
}

static bool start(union layer_table *table, const union layer_table *next)
{
    enum setting asking = asking_setting();
    if (asking == SETTINGS)
        return false;
    const char *path = config_tree_private(MODULE_FILE);
    void *handle = path ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    __typeof__(&oclmux_module) enter =
        API_FUNCTION(__typeof__(enter), handle ? dlsym(handle, "oclmux_module") : NULL);
    const struct module_host host = {settings,   config.program, &chain_driver, caller,
                                     chain_tell, log_warn,       registry_find, registry_attach};
    inside = enter ? enter(PACKAGE_VERSION, &host) : NULL;
    if (!inside)
        log_problem("%s needs this version's oclmux/" MODULE_FILE " beside the library",
                    setting_cite(asking));
    return inside && inside->start(table, next);
}

static void hear(const struct fact *fact)
{
    inside->hear(fact);
}

static void finish(void)
{
    inside->finish();
}

const struct layer module_layer = {.start = start, .hear = hear, .finish = finish};
