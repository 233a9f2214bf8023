/* Buffers between guards, in one of two ways: hosted.h on a CPU, and inner.h on other devices. In
 * both, the driver judges every transfer by the size that the program asked for. */
#pragma once

#include "layers/guards/buffer.h"

void buffers_start(union layer_table *table, const union layer_table *next);
/* For a memory object that the program holds. */
struct reach buffers_reach(cl_mem handle);
