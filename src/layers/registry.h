/* The process's OpenCL objects, shared by all layers: their names in traces, and each layer's own
 * state for them. Nothing here takes a lock but registry_learn. */
#pragma once

#include "format/objects.h"
#include "layers/layer.h"

extern HIDDEN struct objects registry;

/* Takes in the name that a fact gives to a kernel or a device. */
void registry_learn(const struct fact *fact);

/* A layer's state for one handle starts with this. It never moves and is never freed, so the layer
 * resets it when the driver reuses the address. */
struct attachment {
    const struct layer *owner;
    struct attachment *next;
};

/* NULL if the layer has none for the handle. */
struct attachment *registry_find(const struct layer *owner, enum api_type type, const void *handle);
/* The same, after adding `size` zeroed bytes if need be. NULL for a NULL handle, or if memory runs
 * out. */
struct attachment *registry_attach(const struct layer *owner, enum api_type type,
                                   const void *handle, size_t size);
