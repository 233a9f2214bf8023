#include "base/linker.h"

#include <ctype.h>
#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <limits.h>
#include <link.h>
#include <sys/auxv.h>

#include "base/file.h"
#include "base/image.h"
#include "base/sandbox.h"

enum { MAPS_LIMIT = 64 << 20 };

/* Each line is "START-END ... PATH". */
static const char *mapped_file(uintptr_t address)
{
    TEXT(maps);
    if (!file_read("/proc/self/maps", MAPS_LIMIT, &maps))
        return NULL;
    char *rest = maps.data;
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        struct image range = {.start = strtoul(line, &line, 16)};
        range.end = strtoul(line + 1, &line, 16);
        if (image_holds(&range, address) && strchr(line, '/'))
            return keep_string(strchr(line, '/'));
    }
    return NULL;
}

const char *linker_file_of(const void *address)
{
    /* Slower than following links, but it needs only a read. */
    const char *mapped = sandbox_is_strict() ? mapped_file((uintptr_t)address) : NULL;
    if (mapped)
        return mapped;
    Dl_info info;
    char folder[PATH_MAX];
    struct link_map *map = NULL;
    if (!dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP))
        return "";
    if (!*map->l_name)
        return path_real("/proc/self/exe");
    /* The linker noted the folder when it loaded the file, before any chdir. */
    if (*map->l_name != '/' && dlinfo(map, RTLD_DI_ORIGIN, folder) == 0)
        return path_real(path_join(folder, path_name(map->l_name)));
    return path_real(map->l_name);
}

const char *linker_system_folder(void)
{
    struct image libc;
    image_at((uintptr_t)gnu_get_libc_version(), &libc);
    return *libc.path ? path_folder(libc.path) : "";
}

/* The length of $NAME or ${NAME} at the start of `text`, or 0. */
static size_t token_length(const char *text, const char *name)
{
    size_t size = strlen(name);
    bool braced = text[0] == '$' && text[1] == '{';
    if (*text != '$' || strncmp(text + 1 + braced, name, size) != 0)
        return 0;
    char next = text[1 + braced + size];
    if (braced)
        return next == '}' ? size + strlen("${}") : 0;
    return isalnum((unsigned char)next) || next == '_' ? 0 : size + strlen("$");
}

static const char *replace_token(const char *text, const char *name, const char *value)
{
    TEXT(out);
    while (*text) {
        size_t size = token_length(text, name);
        if (size)
            text_str(&out, value);
        else
            text_char(&out, *text);
        text += size ? size : 1;
    }
    return keep_text(&out);
}

static const char *text_at(uintptr_t address)
{
    return (const char *)address; // NOLINT(performance-no-int-to-ptr)
}

/* The first image is the program. */
static int find_dynamic(struct dl_phdr_info *info, size_t size UNUSED, void *program)
{
    for (size_t i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_DYNAMIC)
            *(struct image *)program = (struct image){
                .bias = info->dlpi_addr, .start = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr};
    return 1;
}

const char *linker_run_path(void)
{
    struct image program = {0};
    dl_iterate_phdr(find_dynamic, &program);
    const ElfW(Dyn) *dynamic = (const void *)text_at(program.start);
    const ElfW(Dyn) *run_path = NULL;
    uintptr_t strings = 0;
    for (const ElfW(Dyn) *each = dynamic; each && each->d_tag != DT_NULL; each++) {
        if (each->d_tag == DT_RUNPATH) /* It replaces DT_RPATH, and serves only the program. */
            return NULL;
        if (each->d_tag == DT_RPATH)
            run_path = each;
        if (each->d_tag == DT_STRTAB)
            strings = each->d_un.d_ptr;
    }
    if (!run_path)
        return NULL;
    if (strings < program.bias) /* On some processors the linker leaves it unrelocated. */
        strings += program.bias;
    const char *list = text_at(strings + run_path->d_un.d_val);
    return strchr(list, '$') ? replace_token(list, "ORIGIN", path_folder(linker_file_of(dynamic)))
                             : list;
}

const char *linker_expand(const char *path)
{
    if (!strchr(path, '$'))
        return path;
    const char *system = linker_system_folder();
    const char *lib = strstr(system, "/lib");
    const char *platform = text_at(getauxval(AT_PLATFORM));
    path = replace_token(path, "ORIGIN", system);
    path = replace_token(path, "LIB", lib ? lib + 1 : "lib");
    return replace_token(path, "PLATFORM", platform ? platform : "");
}
