/* Finding and inspecting library files without loading them. */
#pragma once

#include "base/file.h"

/* The file that the dynamic linker would pick for a bare name, by the program's DT_RPATH,
 * LD_LIBRARY_PATH and its cache; or NULL. */
const char *resolve_name(const char *name);
/* The file that it would open for a path; NULL if the path has a token such as $LIB whose value
 * only the linker knows. */
const char *resolve_path(const char *path);
/* The first usable `name` in a colon list of folders, which may be globs; or NULL. */
const char *resolve_in(const char *folders, const char *name);
/* The same in the system's folders, for names that the cache lacks: it has only sonames. */
const char *resolve_in_system(const char *name);
/* Unmaps the dynamic linker's cache. */
void resolve_done(void);

enum elf_fit { ELF_FITS, ELF_ABSENT, ELF_NOT_ELF, ELF_FOREIGN };
/* Whether this process could load the file. Unless it fits, *why says why not. */
enum elf_fit resolve_inspect(const char *path, struct stat *file, const char **why);

/* The real path of a library `name` in the folder of `path`, its parent, or their lib/.
 * NULL if there is none, and in a sandbox that may forbid following links. */
const char *resolve_nearby(const char *path, const char *name);
#define CXX_RUNTIME "libstdc++.so.6"
/* Compares two such paths by the version in their file names. NULL is the oldest. */
int resolve_compare_versions(const char *a, const char *b);
