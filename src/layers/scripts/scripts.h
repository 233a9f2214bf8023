/* Outside all other layers, makes a line of the user's script the caller of each of pyopencl's
 * calls. Each line gets an address of its own, and is described as a module of one byte. */
#pragma once

#include "format/captured.h"
#include "layers/layer.h"

extern const struct layer scripts_layer;

/* False unless the address is that of such a line. */
bool scripts_site(uintptr_t address, struct captured_site *site);
