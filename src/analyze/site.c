#include "analyze/site.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/must.h"

#ifdef HAVE_ELFUTILS_LIBDWFL_H
#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

/* Opened when needed: the command must run where libdw is not installed. */
#define LIBDW(X) \
    X(dwfl_begin) \
    X(dwfl_report_elf) \
    X(dwfl_report_end) \
    X(dwfl_standard_find_debuginfo) \
    X(dwfl_module_addrname) \
    X(dwarf_getscopes) \
    X(dwarf_tag) \
    X(dwarf_diename) \
    X(dwfl_module_nextcu) X(dwarf_haspc) X(dwarf_getsrc_die) X(dwarf_linesrc) X(dwarf_lineno) \
        X(dwarf_attr) X(dwarf_formstring)

static struct {
#define FIELD(name) __typeof__(name) *(name);
    LIBDW(FIELD)
} dw;

static bool open_libdw(void)
{
    static bool tried, usable;
    void *handle = tried ? NULL : dlopen("libdw.so.1", RTLD_LAZY);
    tried = true;
#define LOAD(name) &&(dw.name = API_FUNCTION(__typeof__(dw.name), dlsym(handle, #name)))
    return usable |= handle LIBDW(LOAD);
}

struct opened {
    const char *path;
    Dwfl *session;
    Dwfl_Module *module;
};

static Dwfl_Module *open_module(const char *path)
{
    static VECTOR(struct opened) all;
    static Dwfl_Callbacks callbacks;
    FOR_EACH (each, &all)
        if (strcmp(each->path, path) == 0)
            return each->module;
    callbacks.find_debuginfo = dw.dwfl_standard_find_debuginfo;
    struct opened *new = MUST_ADD(&all);
    *new = (struct opened){must_have(strdup(path)), dw.dwfl_begin(&callbacks), NULL};
    if (new->session) {
        new->module = dw.dwfl_report_elf(new->session, path, path, -1, 0, true);
        dw.dwfl_report_end(new->session, NULL, NULL);
    }
    return new->module;
}

static const char *innermost_function(Dwarf_Die *unit, Dwarf_Addr address)
{
    Dwarf_Die *scopes = NULL;
    const char *name = NULL;
    for (int i = 0, count = dw.dwarf_getscopes(unit, address, &scopes); i < count && !name; i++)
        if (dw.dwarf_tag(&scopes[i]) == DW_TAG_subprogram ||
            dw.dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine)
            name = dw.dwarf_diename(&scopes[i]);
    free(scopes);
    return name;
}

/* The units are walked because clang writes no index of their addresses. */
static struct place look_up(const char *path, Dwarf_Addr address)
{
    Dwfl_Module *module = open_libdw() ? open_module(path) : NULL;
    struct place place = {module ? dw.dwfl_module_addrname(module, address) : NULL, NULL, 0};
    Dwarf_Addr bias = 0;
    for (Dwarf_Die *unit = NULL; module && (unit = dw.dwfl_module_nextcu(module, unit, &bias));) {
        Dwarf_Line *line = dw.dwarf_haspc(unit, address - bias) == 1
                               ? dw.dwarf_getsrc_die(unit, address - bias)
                               : NULL;
        const char *file = line ? dw.dwarf_linesrc(line, NULL, NULL) : NULL;
        if (!file)
            continue;
        Dwarf_Attribute attribute;
        const char *folder = dw.dwarf_formstring(dw.dwarf_attr(unit, DW_AT_comp_dir, &attribute));
        const char *function = innermost_function(unit, address - bias);
        place = (struct place){function ? function : place.function,
                               folder ? path_real(path_join(folder, file)) : file, 0};
        dw.dwarf_lineno(line, &place.line);
        break;
    }
    return place;
}
#else
static struct place look_up(const char *path UNUSED, uint64_t address UNUSED)
{
    return (struct place){0};
}
#endif

struct site site_of(const struct process *process, uint64_t caller)
{
    const struct module *module = reader_module(process, caller);
    if (!module)
        return (struct site){NULL, caller, 0};
    return (struct site){module->path, caller - module->file.bias, module->file.modified};
}

struct place site_place(const struct site *site)
{
    struct stat file;
    if (!site->module || stat(site->module, &file) != 0 || !S_ISREG(file.st_mode) ||
        (uint64_t)file.st_mtime != site->modified)
        return (struct place){0};
    /* A return address belongs to the instruction after the call. */
    return look_up(site->module, site->offset - 1);
}

const char *site_text(const struct site *site)
{
    struct place place = site_place(site);
    const char *function = place.function ? place.function : "";
    if (place.file)
        return keep_format("%s%s%s:%d", function, *function ? " at " : "", place.file, place.line);
    return keep_format("%s%s%s%s0x%" PRIx64, function, *function ? " in " : "",
                       site->module ? site->module : "", site->module ? "+" : "", site->offset);
}

const char *site_text_at(const struct process *process, uint64_t caller)
{
    struct site site = site_of(process, caller);
    return site_text(&site);
}

struct value site_line_of(const char *source, size_t size, uint64_t number)
{
    for (size_t at = 0; at < size && number; number--) {
        const char *end = memchr(source + at, '\n', size - at);
        size_t length = end ? (size_t)(end - source) - at : size - at;
        if (number == 1)
            return (struct value){length - (length && source[at + length - 1] == '\r'),
                                  (const uint8_t *)source + at};
        at += length + 1;
    }
    return (struct value){0};
}
