/* Files that name a library: .icd and .lay. */
#pragma once

#include "base/keep.h"

/* The library that the file names. NULL, with the cause in *why, if none. */
const char *pointer_read(const char *path, const char **why);
/* The same for the file's contents, which are cut up in place. */
const char *pointer_parse(const char *path, struct text *text, const char **why);
