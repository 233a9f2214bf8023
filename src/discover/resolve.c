#include "discover/resolve.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/linker.h"
#include "base/sandbox.h"
#include "config/config.h"

/* The linker defines this as the ELF header of the file that this code is in. */
extern const ElfW(Ehdr) own_header __asm__("__ehdr_start") __attribute__((visibility("hidden")));

enum elf_fit resolve_inspect(const char *path, struct stat *file, const char **why)
{
    FD(fd) = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 || fstat(fd, file) != 0) {
        *why = strerror(errno);
        return ELF_ABSENT;
    }
    ElfW(Ehdr) header;
    if (!S_ISREG(file->st_mode) || read(fd, &header, sizeof header) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) {
        *why = "not a shared library";
        return ELF_NOT_ELF;
    }
    if (header.e_ident[EI_CLASS] != own_header.e_ident[EI_CLASS])
        *why = header.e_ident[EI_CLASS] == ELFCLASS32
                   ? "a 32-bit library, and this process is 64-bit"
                   : "a 64-bit library, and this process is 32-bit";
    else if (header.e_machine != own_header.e_machine)
        *why = keep_format("built for another processor (ELF machine %u, not %u)", header.e_machine,
                           own_header.e_machine);
    else
        return ELF_FITS;
    return ELF_FOREIGN;
}

static bool fits(const char *path)
{
    struct stat file;
    const char *why;
    return file_exists(path) && resolve_inspect(path, &file, &why) == ELF_FITS;
}

static const char *first_in(const struct strings *folders, const char *name)
{
    for (size_t i = 0; i < folders->count; i++) {
        const char *path = path_join(folders->item[i], name);
        if (fits(path))
            return path_absolute(path);
    }
    return NULL;
}

const char *resolve_in(const char *folders, const char *name)
{
    struct strings list = strings_split(folders, ":");
    for (size_t i = 0; i < list.count; i++) {
        struct strings matches = {&list.item[i], 1};
        if (strchr(list.item[i], '*'))
            matches = path_glob(list.item[i]);
        const char *newest = NULL;
        for (size_t m = 0; m < matches.count; m++) {
            const char *path = first_in(&(struct strings){&matches.item[m], 1}, name);
            if (path && (!newest || strverscmp(path, newest) > 0))
                newest = path;
        }
        if (newest)
            return newest;
    }
    return NULL;
}

/* /etc/ld.so.cache. Before glibc 2.32 an older table comes first. */
struct cache {
    char magic[20];
    uint32_t count, unused[6];
    struct {
        uint32_t flags, name, path, unused, capabilities[2];
    } entry[];
};

static struct {
    char *data;
    size_t size;
} mapped;

static const struct cache *open_cache(size_t *size)
{
    static const char magic[] = "glibc-ld.so.cache1.1";
    if (!mapped.data) {
        FD(fd) = open("/etc/ld.so.cache", O_RDONLY | O_CLOEXEC);
        struct stat file;
        if (fd < 0 || fstat(fd, &file) != 0)
            return NULL;
        mapped.size = (size_t)file.st_size;
        mapped.data = mmap(NULL, mapped.size, PROT_READ, MAP_PRIVATE, fd, 0);
    }
    if (mapped.data == MAP_FAILED)
        return NULL;
    const struct cache *cache = memmem(mapped.data, mapped.size, magic, sizeof magic - 1);
    *size = cache ? mapped.size - (size_t)((const char *)cache - mapped.data) : 0;
    bool whole =
        *size >= sizeof *cache && cache->count <= (*size - sizeof *cache) / sizeof *cache->entry;
    return whole ? cache : NULL;
}

static const char *cached(const char *name)
{
    size_t size = 0;
    const struct cache *cache = open_cache(&size);
    const char *strings = (const char *)cache;
    size_t length = strlen(name) + 1;
    for (uint32_t i = 0; cache && length < size && i < cache->count; i++) {
        size_t at = cache->entry[i].name;
        size_t to = cache->entry[i].path;
        /* Comparing the end first skips nearly all entries without a call. */
        if (at > size - length || to >= size || strings[at + length - 1] ||
            memcmp(strings + at, name, length) != 0 || cache->entry[i].capabilities[1])
            continue;
        const char *path = keep_span(strings + to, strnlen(strings + to, size - to));
        if (fits(path))
            return path;
    }
    return NULL;
}

void resolve_done(void)
{
    if (mapped.data && mapped.data != MAP_FAILED)
        munmap(mapped.data, mapped.size);
    mapped.data = NULL;
}

const char *resolve_name(const char *name)
{
    const char *lists[] = {config.run_path, env_get("LD_LIBRARY_PATH")};
    for (size_t i = 0; i < LENGTH(lists); i++) {
        struct strings folders = strings_split(lists[i] ? linker_expand(lists[i]) : NULL, ":;");
        const char *path = first_in(&folders, name);
        if (path)
            return path;
    }
    return cached(name);
}

const char *resolve_path(const char *path)
{
    const char *expanded = linker_expand(path);
    return strcmp(expanded, path) == 0 || file_exists(expanded) ? expanded : NULL;
}

const char *resolve_in_system(const char *name)
{
    return resolve_in(keep_format("%s:/usr/lib64:/usr/lib:/usr/local/lib", linker_system_folder()),
                      name);
}

const char *resolve_nearby(const char *path, const char *name)
{
    static const char *const places[] = {".", "..", "../lib"};
    const char *folder = path_folder(path);
    for (size_t i = 0; i < LENGTH(places) && !sandbox_is_strict(); i++) {
        const char *copy = keep_format("%s/%s/%s", folder, places[i], name);
        if (fits(copy))
            return path_real(copy);
    }
    return NULL;
}

int resolve_compare_versions(const char *a, const char *b)
{
    return strverscmp(a ? path_name(a) : "", b ? path_name(b) : "");
}
