#include "trial/program.h"

#include <link.h>

#include "base/map.h"
#include "discover/resolve.h"
#include "trial/state.h"

#define DAY (SECOND * 60 * 60 * 24)

static int add_path(struct dl_phdr_info *info, size_t size UNUSED, void *sum)
{
    *(uint64_t *)sum += hash_string(0, info->dlpi_name);
    return 0;
}

struct program program_at(const char *path)
{
    struct stat file;
    return (struct program){.file = stat(path, &file) == 0 ? state_key_of_file(&file) : 0};
}

struct program program_self(void)
{
    struct program self = program_at("/proc/self/exe");
    dl_iterate_phdr(add_path, &self.libraries);
    return self;
}

/* That one script of an interpreter starts says nothing about another. But a set of libraries may
 * never come back, and the others should not pay for it for good. */
bool program_disproves(struct program self, struct program other, uint64_t time)
{
    return self.file == other.file &&
           (self.libraries == other.libraries || clock_ns(CLOCK_REALTIME) - time > DAY);
}

/* A library that is loaded serves every driver that needs one of that name. */
static int hides_another_copy(struct dl_phdr_info *info, size_t size UNUSED, void *unused UNUSED)
{
    const char *name = path_name(info->dlpi_name);
    const char *usual = *name && !strstr(name, "libOpenCL") ? resolve_name(name) : NULL;
    struct stat files[2];
    return usual && stat(usual, &files[0]) == 0 && stat(info->dlpi_name, &files[1]) == 0 &&
           !file_is_same(&files[0], &files[1]);
}

bool program_has_own_libraries(void)
{
    bool has = config.run_path || dl_iterate_phdr(hides_another_copy, NULL);
    resolve_done();
    return has;
}
