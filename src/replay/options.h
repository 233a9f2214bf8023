/* Build options for a second build. */
#pragma once

#include "base/keep.h"
#include "format/captured.h"

/* Whether the captured options are to be read by the compiler that they were written for. */
enum audience { AUDIENCE_SAME_VENDOR, AUDIENCE_ANY_VENDOR };

/* Adds a unit's options, less the include folders that its captured headers stand in for. For any
 * vendor, only those that OpenCL defines remain. `changes` are as in OCL_BUILD_OPTIONS. */
void options_for_unit(const struct captured_unit *unit, enum audience audience, const char *changes,
                      struct text *out);
void options_for_link(const struct captured_program *program, enum audience audience,
                      struct text *out);
/* Whether they let the compiler give up accuracy. */
bool options_relax_math(const char *options);
