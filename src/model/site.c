#include "model/site.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/must.h"

static bool is_wrapper_header(const char *file)
{
    return strstr(file, "CL/") && path_ends_with(file, ".hpp");
}

#ifdef HAVE_ELFUTILS_LIBDWFL_H
#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

/* Opened when needed: the command must run where libdw is not installed. */
// clang-format off
#define LIBDW(X) \
    X(dwfl_begin) X(dwfl_report_elf) X(dwfl_report_end) X(dwfl_standard_find_debuginfo) \
    X(dwfl_module_addrname) X(dwfl_module_nextcu) X(dwarf_haspc) X(dwarf_getsrc_die) \
    X(dwarf_linesrc) X(dwarf_lineno) X(dwarf_getscopes) X(dwarf_getscopes_die) X(dwarf_tag) \
    X(dwarf_diename) X(dwarf_attr) X(dwarf_formstring) X(dwarf_formudata) X(dwarf_getsrcfiles) \
    X(dwarf_filesrc)
// clang-format on

static struct {
#define FIELD(name) __typeof__(name) *(name);
    LIBDW(FIELD)
} dw;

static bool open_libdw(void)
{
    static bool tried;
    static bool usable;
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

static Dwarf_Word number_of(Dwarf_Die *scope, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dw.dwarf_formudata(dw.dwarf_attr(scope, name, &attribute), &number);
    return number;
}

/* Names the function, and moves out of inlined C++ wrappers to the line that used them. */
static void follow_scopes(Dwarf_Die *unit, Dwarf_Addr address, struct place *place)
{
    Dwarf_Die *innermost = NULL;
    Dwarf_Die *scopes = NULL;
    Dwarf_Files *files = NULL;
    int count = dw.dwarf_getscopes(unit, address, &innermost) > 0
                    ? dw.dwarf_getscopes_die(innermost, &scopes)
                    : 0;
    dw.dwarf_getsrcfiles(unit, &files, NULL);
    for (Dwarf_Die *scope = scopes; count > 0 && scope < scopes + count; scope++) {
        bool inlined = dw.dwarf_tag(scope) == DW_TAG_inlined_subroutine;
        const char *file =
            inlined && is_wrapper_header(place->file)
                ? dw.dwarf_filesrc(files, (size_t)number_of(scope, DW_AT_call_file), NULL, NULL)
                : NULL;
        if (file) {
            place->file = file;
            place->line = (int)number_of(scope, DW_AT_call_line);
        } else if (inlined || dw.dwarf_tag(scope) == DW_TAG_subprogram) {
            place->function = dw.dwarf_diename(scope) ? dw.dwarf_diename(scope) : place->function;
            break;
        }
    }
    free(innermost);
    free(scopes);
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
        place.file = file;
        dw.dwarf_lineno(line, &place.line);
        follow_scopes(unit, address - bias, &place);
        if (folder)
            place.file = path_real(path_join(folder, place.file));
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

/* Remembered, as a failure may repeat a million times. */
static bool is_in_wrapper(const struct process *process, uint64_t caller)
{
    static struct map known;
    struct site site = site_of(process, caller);
    uint64_t key =
        hash_number(hash_string(site.modified, site.module ? site.module : ""), site.offset);
    if (map_get(&known, key) == MAP_NONE) {
        struct place place = site_place(&site);
        bool in_namespace = place.function && (!strncmp(place.function, "_ZN2cl", 6) ||
                                               !strncmp(place.function, "_ZNK2cl", 7));
        must(map_put(&known, key, place.file ? is_wrapper_header(place.file) : in_namespace));
    }
    return map_get(&known, key);
}

uint64_t site_of_user(const struct process *process, const struct open_call *open)
{
    uint64_t caller = open->call.caller;
    for (size_t i = 0; i < open->caller_count && is_in_wrapper(process, caller); i++)
        caller = open->callers[i];
    return caller;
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
