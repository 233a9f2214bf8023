/* The line of Python that the calling thread is at. The interpreter is found in the process, and
 * must be CPython 3.9 or newer. */
#pragma once

#include "base/common.h"

struct script_line {
    const char *file; /* absolute and kept, and equal pointers for equal names; NULL if unknown */
    int line;
};

/* Whether there is one. */
bool python_start(void);
/* The innermost line outside pyopencl. It takes the interpreter's lock, if the thread has let go of
 * it for the call. */
struct script_line python_line(void);
