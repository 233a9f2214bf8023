/* Where in the program a call was made. */
#pragma once

#include "model/debuginfo.h"
#include "reader/process.h"

/* It outlives its process, and is equal in all processes of one program. */
struct site {
    const char *module;        /* interned; NULL if unknown */
    uint64_t offset, modified; /* a line and MODULE_IS_SCRIPT, in a script */
};

struct site site_of(const struct process *process, uint64_t caller);
uint64_t site_hash(const struct site *site);
/* From debug information, if libdw is installed and the module has not been rebuilt since. */
struct place site_place(const struct site *site);
/* The innermost of a failed call's callers that is not in Khronos's C++ wrappers. */
uint64_t site_of_user(const struct process *process, const struct open_call *open);
/* "main at demo.c:12", "main in /bin/demo+0x11d4" or "/bin/demo+0x11d4". */
const char *site_text(const struct site *site);
const char *site_text_at(const struct process *process, uint64_t caller);
