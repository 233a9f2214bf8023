/* The layers that change programs and touch device memory live in a second shared object, which is
 * opened only when a setting asks for one. This is all that it and the library know of each other.
 */
#pragma once

#include "config/settings.h"
#include "layers/registry.h"

#define MODULE_FILE "layers.so"

/* The library's own parts. The module has copies of their code, but not of their state. */
struct module_host {
    const struct setting_value *settings;
    const char *program;
    const union layer_table *driver;
    const void *(*caller)(void);
    void (*set_caller)(const void *caller);
    void (*tell)(const struct fact *fact);
    void (*warn)(const char *format, ...) PRINTF(1);
    __typeof__(&registry_find) find;
    __typeof__(&registry_attach) attach;
};

struct module_layers {
    const struct layer *inside; /* all but one, as one */
    const struct layer *outside;
};

/* Its one export. NULL if it is of another version. */
const struct module_layers *oclmux_module(const char *version, const struct module_host *library);

/* For the library: NULL unless the module has been opened. */
extern HIDDEN const struct module_layers *module_layers;
/* What it opens. The standard layer has the module in itself, as the library may be using the
 * other. */
extern HIDDEN const char *module_file;
