/* The module's export, which stacks its layers. */
#include "layers/module/host.h"
#include "layers/scripts/scripts.h"

#define LAYER(name) extern const struct layer name;
#include "module-layers.inc"
#undef LAYER

static const struct layer *const layers[] = {
#define LAYER(name) &(name),
#include "module-layers.inc"
};
static union layer_table tables[LENGTH(layers)];
static bool started[LENGTH(layers)];

static bool start(union layer_table *table, const union layer_table *next)
{
    bool wanted = false;
    for (size_t i = 0; i < LENGTH(layers); i++) {
        tables[i] = *next;
        started[i] = layers[i]->start(&tables[i], next);
        wanted |= started[i] && !layers[i]->serves_others;
        next = started[i] ? &tables[i] : next;
    }
    *table = *next;
    return wanted;
}

static void hear(const struct fact *fact)
{
    for (size_t i = 0; i < LENGTH(layers); i++)
        if (started[i] && layers[i]->hear)
            layers[i]->hear(fact);
}

static void finish(void)
{
    for (size_t i = 0; i < LENGTH(layers); i++)
        if (started[i] && layers[i]->finish)
            layers[i]->finish();
}

EXPORT const struct module_layers *oclmux_module(const char *version,
                                                 const struct module_host *library)
{
    static const struct layer all = {.start = start, .hear = hear, .finish = finish};
    static const struct module_layers both = {&all, &scripts_layer};
    if (strcmp(version, PACKAGE_VERSION) != 0)
        return NULL;
    host = *library;
    memmove(settings, host.settings, sizeof settings);
    return &both;
}
