/* The memory that a launch can reach, as regions that do not overlap. */
#pragma once

#include "layers/capture/kernels.h"
#include "layers/capture/places.h"

/* Adds the regions and their places, and completes each ARGUMENT_MEMORY. With a gap, `*argument` is
 * the one at fault. */
enum gap regions_find(const struct kernel *kernel, struct captured_launch *launch, places_t *places,
                      uint64_t *argument);
