/* A reproducer's main.c, and the names of the files that it reads. It is written in the terms of
 * template/helpers.h. Names are kept. */
#pragma once

#include "replay/replay.h"
#include "replay/tolerance.h"

void main_text_add(struct text *out, const struct replay *replay,
                   const struct tolerance *tolerance);

const char *main_text_unit_file(const struct captured_launch *launch, size_t unit);
const char *main_text_header_folder(const struct captured_launch *launch, size_t unit);
/* A region that did not change has one file for both moments. */
const char *main_text_data_file(const struct replay *replay, size_t region, enum moment moment);
bool main_text_region_changed(const struct replay *replay, size_t region);
/* The first in the region, or NULL. */
const struct view *main_text_view_of(const struct replay *replay, size_t region);
