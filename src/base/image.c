#include "base/image.h"

#include <link.h>
#include <string.h>

struct search {
    uintptr_t address;
    const char *path;
    struct image found;
};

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
        if (segment->p_type == PT_LOAD && image_holds(image, search->address))
            return 1;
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
