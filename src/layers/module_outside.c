/* Stands for the one layer of the module (module.h) that lies outside all others. */
#include "layers/module.h"

static bool start(union layer_table *table, const union layer_table *next)
{
    return module_layers && module_layers->outside->start(table, next);
}

const struct layer module_outside_layer = {.start = start, .serves_others = true};
