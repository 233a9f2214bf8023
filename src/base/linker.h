/* What the dynamic linker knows, and would do. Strings are kept (keep.h). */
#pragma once

#include "base/keep.h"

/* The path, without links, of the loaded file that holds `address`; or empty. */
const char *linker_file_of(const void *address);
/* The folder of the C library; empty if it is unknown. */
const char *linker_system_folder(void);
/* The program's DT_RPATH, which also serves every library that it loads; or NULL. */
const char *linker_run_path(void);
/* A path with $LIB, $PLATFORM and $ORIGIN replaced as for a library of the system. The linker
 * does not tell its own values, so this is only good if it names a file. */
const char *linker_expand(const char *path);
