/* Finding and inspecting library files without loading them. */
#pragma once

#include "base/file.h"

/* The file that the dynamic linker would pick for a bare name, by LD_LIBRARY_PATH and its cache;
 * or NULL. */
const char *resolve_name(const char *name);
/* The first usable `name` in a colon list of folders, which may be globs; or NULL. */
const char *resolve_in(const char *folders, const char *name);
/* The same in the system's folders, for names that the cache lacks: it has only sonames. */
const char *resolve_in_system(const char *name);
/* Unmaps the dynamic linker's cache. */
void resolve_done(void);

enum elf_fit { ELF_FITS, ELF_ABSENT, ELF_NOT_ELF, ELF_FOREIGN };
/* Whether this process could load the file. Unless it fits, *why says why not. */
enum elf_fit resolve_inspect(const char *path, struct stat *file, const char **why);

/* The real path of a library `name` in the folder of `path`, its parent, or their lib/. */
const char *resolve_nearby(const char *path, const char *name);
#define CXX_RUNTIME "libstdc++.so.6"
/* Compares two such paths by the version in their file names. NULL is the oldest. */
int resolve_compare_versions(const char *a, const char *b);

/* The library that an .icd or .lay file names. NULL, with the cause in *why, if none. */
const char *resolve_pointer_file(const char *path, const char **why);
const char *resolve_pointer_text(const char *path, struct text *text, const char **why);
