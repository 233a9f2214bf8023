#include "layers/builtin.h"

#include "layers/chain.h"

#define LAYER(name) extern const struct layer name;
#include "layers.inc"
#undef LAYER

const union api_table *builtin_start(const struct chain_end *end)
{
    static const struct layer *const layers[] = {
#define LAYER(name) &(name),
#include "layers.inc"
    };
    return chain_start(layers, LENGTH(layers), end);
}
