/* Opens the module (module.h), and stands for its layers in the chain. */
#include "layers/module.h"

#include <dlfcn.h>

#include "base/log.h"
#include "config/config.h"
#include "layers/chain.h"

const struct module_layers *module_layers;
const char *module_file = MODULE_FILE;

static const void *caller(void)
{
    return chain_caller;
}

static void set_caller(const void *address)
{
    chain_caller = address;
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
    if (asking == SETTINGS && !env_get(ENV_SCRIPTS))
        return false;
    const char *path = config_tree_private(module_file);
    void *handle = path ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    __typeof__(&oclmux_module) enter =
        API_FUNCTION(__typeof__(enter), handle ? dlsym(handle, "oclmux_module") : NULL);
    const struct module_host host = {settings, config.program, &chain_driver,
                                     caller,   set_caller,     chain_tell,
                                     log_warn, registry_find,  registry_attach};
    module_layers = enter ? enter(PACKAGE_VERSION, &host) : NULL;
    if (!module_layers && asking != SETTINGS)
        log_problem("%s needs this version's oclmux/" MODULE_FILE " beside the library",
                    setting_cite(asking));
    return module_layers && module_layers->inside->start(table, next);
}

static void hear(const struct fact *fact)
{
    module_layers->inside->hear(fact);
}

static void finish(void)
{
    module_layers->inside->finish();
}

const struct layer module_layer = {.start = start, .hear = hear, .finish = finish};
