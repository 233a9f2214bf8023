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
    void (*tell)(const struct fact *fact);
    void (*warn)(const char *format, ...) PRINTF(1);
    __typeof__(&registry_find) find;
    __typeof__(&registry_attach) attach;
};

/* Its one export: all its layers as one. NULL if it is of another version. */
const struct layer *oclmux_module(const char *version, const struct module_host *library);
