/* An LD_AUDIT library for `oclmux run`: it redirects dlopen of another libOpenCL by its path, which
 * LD_PRELOAD does not catch. It links to nothing, so it costs no second libc. */
#include <link.h>

#include "base/common.h"

static const struct link_map *ours;

static const char *after_last_slash(const char *path)
{
    const char *name = NULL;
    for (; *path; path++)
        if (*path == '/')
            name = path + 1;
    return name;
}

static bool starts_with(const char *text, const char *start)
{
    for (; text && *start && *text == *start; start++)
        text++;
    return !*start;
}

EXPORT unsigned la_version(unsigned version)
{
    return SMALLER(version, LAV_CURRENT);
}

/* Ours is preloaded, so it is the first. */
EXPORT unsigned la_objopen(struct link_map *map, Lmid_t space, uintptr_t *cookie)
{
    const char *name = after_last_slash(map->l_name);
    if (!ours && space == LM_ID_BASE &&
        (starts_with(name, "libOpenCL.so") || starts_with(name, "liboclmux.so")))
        ours = map;
    *cookie = map == ours;
    return 0;
}

/* What we open ourselves is a driver, and clvk's is called libOpenCL.so.1. */
// NOLINTNEXTLINE(readability-non-const-parameter): glibc declares it
EXPORT char *la_objsearch(const char *name, uintptr_t *requester_is_ours, unsigned stage)
{
    bool redirect = ours && stage == LA_SER_ORIG && !*requester_is_ours &&
                    starts_with(after_last_slash(name), "libOpenCL.so");
    return redirect ? ours->l_name : (char *)name;
}
