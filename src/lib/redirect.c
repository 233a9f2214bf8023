/* Preloaded by `oclmux run`: dlopen of any libOpenCL, even by its path, gets the preloaded one.
 *
 * Not LD_AUDIT, which keeps programs with much thread-local storage from starting. */
#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

#include "api/cl.h"
#include "base/common.h"

/* This must end in a jump, as dlopen searches the run path of whoever it would return to. */
EXPORT void *dlopen(const char *path, int flags)
{
    static _Atomic(__typeof__(&dlopen)) next;
    if (!next)
        next = API_FUNCTION(__typeof__(&dlopen), dlsym(RTLD_NEXT, "dlopen"));
    const char *slash = path ? strrchr(path, '/') : NULL;
    if (slash && strncmp(slash, "/libOpenCL.so", strlen("/libOpenCL.so")) == 0)
        path = "libOpenCL.so.1";
    return next(path, flags);
}
