/* Launches and programs as bytes in the store. reader/capture_decode.c is the counterpart. Callers
 * look at `failed` of the texts. */
#pragma once

#include "format/captured.h"

/* A program is its start followed by its units. */
void write_program_start(struct text *out, bool linked, const char *link_options, size_t units);
void write_unit(struct text *out, const struct captured_unit *unit);

/* Stores the launch, with `program` in place of its own and, unless it has a gap, each region's
 * `before`. Once this returns true, those outlive the process. Otherwise it counts as missed. */
bool write_launch(const struct captured_launch *launch, struct content program);
/* Follows each launch that was written: its outcome, or the gap that it has by now. */
void write_outcome(const struct captured_launch *launch);
