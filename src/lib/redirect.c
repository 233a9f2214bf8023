/* Preloaded by `oclmux run`: dlopen of any libOpenCL by its path gets ours.
 *
 * Not LD_AUDIT, which keeps programs with much thread-local storage from starting. */
#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "api/cl.h"
#include "base/common.h"

/* Our library by the link beside this file. Its own name will not do: an interposer such as the
 * Intercept Layer goes by that too, and would be handed itself when it opens the real one. */
static NEVER_INLINE const char *our_library(void)
{
    static char path[PATH_MAX];
    static atomic_flag begun = ATOMIC_FLAG_INIT;
    static atomic_bool written;
    Dl_info self;
    if (!atomic_flag_test_and_set(&begun) && dladdr(path, &self)) {
        const char *slash = strrchr(self.dli_fname, '/');
        int folder = slash ? (int)(slash + 1 - self.dli_fname) : 0;
        snprintf(path, sizeof path, "%.*sliboclmux.so", folder, self.dli_fname);
        written = true;
    }
    return written ? path : "liboclmux.so"; /* `oclmux run` puts that on LD_LIBRARY_PATH. */
}

/* This must end in a jump, as dlopen searches the run path of whoever it would return to. */
EXPORT void *dlopen(const char *path, int flags)
{
    static _Atomic(__typeof__(&dlopen)) next;
    if (!next)
        next = API_FUNCTION(__typeof__(&dlopen), dlsym(RTLD_NEXT, "dlopen"));
    const char *slash = path ? strrchr(path, '/') : NULL;
    if (slash && strncmp(slash, "/libOpenCL.so", strlen("/libOpenCL.so")) == 0)
        path = our_library();
    return next(path, flags);
}
