#include "base/image.h"

#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

struct search {
    uintptr_t address;
    const char *path;
    struct image found;
};

/* The table is a 4-byte header, a pointer, a count, and sorted pairs of 32-bit offsets. */
static uintptr_t last_function(const struct dl_phdr_info *info)
{
    for (const ElfW(Phdr) *each = info->dlpi_phdr; each < info->dlpi_phdr + info->dlpi_phnum;
         each++) {
        uintptr_t at = info->dlpi_addr + each->p_vaddr;
        const int32_t *table = (const int32_t *)at; // NOLINT(performance-no-int-to-ptr)
        if (each->p_type == PT_GNU_EH_FRAME && each->p_memsz > 12 && table[0] == 0x3b031b01 &&
            table[2] > 0)
            return at + (uintptr_t)table[1 + 2 * (size_t)table[2]];
    }
    return UINTPTR_MAX;
}

static int visit(struct dl_phdr_info *info, size_t size UNUSED, void *argument)
{
    struct search *search = argument;
    struct image *image = &search->found;
    image->path = info->dlpi_name;
    image->bias = info->dlpi_addr;
    if (search->path && strcmp(search->path, image->path) == 0)
        return 1;
    for (size_t i = 0; search->address >= image->bias && i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        image->start = image->bias + segment->p_vaddr;
        image->end = image->start + segment->p_memsz;
        image->code = segment->p_flags & PF_X;
        if (segment->p_type == PT_LOAD && image_holds(image, search->address)) {
            image->last_function = image->code ? last_function(info) : 0;
            return 1;
        }
    }
    image->index++;
    return 0;
}

static bool find(struct search search, struct image *image)
{
    bool found = dl_iterate_phdr(visit, &search);
    *image = found ? search.found : (struct image){.path = "", .index = search.found.index};
    return found;
}

bool image_at(uintptr_t address, struct image *image)
{
    return find((struct search){.address = address}, image);
}

bool image_named(const char *path, struct image *image)
{
    return find((struct search){.path = path}, image);
}

size_t image_count(void)
{
    struct image last;
    image_at(0, &last);
    return last.index;
}

uint64_t image_file(const struct image *image, char path[PATH_MAX])
{
    const char *given = *image->path ? image->path : "/proc/self/exe";
    struct stat file;
    if (!realpath(given, path))
        snprintf(path, PATH_MAX, "%s", given);
    return stat(path, &file) == 0 ? (uint64_t)file.st_mtime : 0;
}
