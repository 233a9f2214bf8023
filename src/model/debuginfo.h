/* Functions, files and lines from a program's symbols and DWARF, if libdw is installed. */
#pragma once

#include "base/common.h"

struct place {
    const char *function, *file; /* NULL if unknown; kept */
    int line;
    const char *symbol; /* of the function, as the linker has it; NULL if unknown or inlined */
};

/* A place inside an inlined function of Khronos's C++ bindings becomes that of its caller. */
struct place debuginfo_place(const char *path, uint64_t address);
/* Whether the file is one of those bindings. */
bool debuginfo_is_wrapper(const char *file);
