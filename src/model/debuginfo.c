#include "model/debuginfo.h"

#include "base/file.h"

bool debuginfo_is_wrapper(const char *file)
{
    return strstr(file, "CL/") && path_ends_with(file, ".hpp");
}

#ifdef HAVE_ELFUTILS_LIBDWFL_H
#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include "api/table.h"
#include "base/must.h"
#include "model/demangle.h"
#include "model/ranges.h"

/* Opened when needed: the command must run where libdw is not installed. */
// clang-format off
#define LIBDW(X) \
    X(dwfl_begin) X(dwfl_report_elf) X(dwfl_report_end) X(dwfl_standard_find_debuginfo) \
    X(dwfl_module_getsymtab) X(dwfl_module_getsym_info) X(dwfl_module_nextcu) X(dwarf_ranges) \
    X(dwarf_getsrc_die) X(dwarf_linesrc) X(dwarf_lineno) X(dwarf_child) X(dwarf_siblingof) \
    X(dwarf_tag) X(dwarf_diename) X(dwarf_attr) X(dwarf_formstring) X(dwarf_formudata) \
    X(dwarf_getsrcfiles) X(dwarf_filesrc)
// clang-format on

static struct {
#define FIELD(name) __typeof__(name) *(name);
    LIBDW(FIELD)
} dw;

/* libdw's own searches by address are linear, and clang writes no index of its units' addresses.
 * So symbols, units and each unit's functions get an index of ours when they are first needed. */

/* A function's code, or an inlined copy of it. */
struct scope {
    Dwarf_Die die;
    uint32_t caller; /* the scope that it was inlined into, or RANGES_NONE */
};

struct unit {
    Dwarf_Die *die;
    bool indexed;
    VECTOR(struct scope) scopes;
    ranges_t scope_ranges;
};

struct binary {
    char *path;
    Dwfl *session;
    Dwfl_Module *module; /* NULL if the file cannot be read */
    Dwarf_Addr bias;
    VECTOR(struct unit) units;
    ranges_t unit_ranges, symbol_ranges;
    bool symbols_indexed;
};

static bool open_libdw(void)
{
    static bool tried;
    static bool usable;
    if (tried)
        return usable;
    tried = true;
    void *handle = dlopen("libdw.so.1", RTLD_LAZY);
    if (!handle)
        return false;
    usable = true;
#define LOAD(name) \
    dw.name = API_FUNCTION(__typeof__(dw.name), dlsym(handle, #name)); \
    usable &= dw.name != NULL;
    LIBDW(LOAD)
    return usable;
}

/* The linker leaves the code that it discarded at address 0. */
static bool add_ranges(ranges_t *ranges, Dwarf_Die *die, size_t value)
{
    size_t before = ranges->count;
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t at = 0; (at = dw.dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        if (start)
            ranges_add(ranges, start, end, value);
    return ranges->count > before;
}

static void index_units(struct binary *binary)
{
    for (Dwarf_Die *die = NULL; (die = dw.dwfl_module_nextcu(binary->module, die, &binary->bias));)
        if (add_ranges(&binary->unit_ranges, die, binary->units.count))
            MUST_ADD(&binary->units)->die = die;
    ranges_settle(&binary->unit_ranges);
}

static struct binary *open_binary(const char *path)
{
    static VECTOR(struct binary) all;
    static Dwfl_Callbacks callbacks;
    FOR_EACH (each, &all)
        if (strcmp(each->path, path) == 0)
            return each;
    callbacks.find_debuginfo = dw.dwfl_standard_find_debuginfo;
    struct binary *binary = MUST_ADD(&all);
    binary->path = must_have(strdup(path));
    binary->session = dw.dwfl_begin(&callbacks);
    if (!binary->session)
        return binary;
    binary->module = dw.dwfl_report_elf(binary->session, path, path, -1, 0, true);
    dw.dwfl_report_end(binary->session, NULL, NULL);
    if (binary->module)
        index_units(binary);
    return binary;
}

static void add_scopes(struct unit *unit, Dwarf_Die *parent, uint32_t caller)
{
    Dwarf_Die die;
    for (int end = dw.dwarf_child(parent, &die); !end; end = dw.dwarf_siblingof(&die, &die)) {
        int tag = dw.dwarf_tag(&die);
        uint32_t around = caller;
        if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
            add_ranges(&unit->scope_ranges, &die, unit->scopes.count)) {
            around = (uint32_t)unit->scopes.count;
            *MUST_ADD(&unit->scopes) =
                (struct scope){die, tag == DW_TAG_subprogram ? RANGES_NONE : caller};
        }
        add_scopes(unit, &die, around);
    }
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dw.dwarf_formudata(dw.dwarf_attr(die, name, &attribute), &number);
    return number;
}

/* Names the function, and moves out of inlined C++ wrappers to the line that used them. Returns
 * whether that function was inlined itself. */
static bool follow_scopes(struct unit *unit, Dwarf_Addr address, struct place *place)
{
    if (!unit->indexed) {
        add_scopes(unit, unit->die, RANGES_NONE);
        ranges_settle(&unit->scope_ranges);
        unit->indexed = true;
    }
    uint32_t at = ranges_find(&unit->scope_ranges, address);
    if (at == RANGES_NONE)
        return false;
    Dwarf_Files *files = NULL;
    dw.dwarf_getsrcfiles(unit->die, &files, NULL);
    struct scope *scope = &unit->scopes.item[at];
    while (scope->caller != RANGES_NONE && debuginfo_is_wrapper(place->file)) {
        const char *file =
            dw.dwarf_filesrc(files, (size_t)number_of(&scope->die, DW_AT_call_file), NULL, NULL);
        if (!file)
            break;
        place->file = file;
        place->line = (int)number_of(&scope->die, DW_AT_call_line);
        scope = &unit->scopes.item[scope->caller];
    }
    place->function = dw.dwarf_diename(&scope->die);
    return scope->caller != RANGES_NONE;
}

static struct place place_in_source(const struct binary *binary, Dwarf_Addr address,
                                    bool *is_inlined)
{
    uint32_t at = ranges_find(&binary->unit_ranges, address);
    if (at == RANGES_NONE)
        return (struct place){0};
    struct unit *unit = &binary->units.item[at];
    Dwarf_Line *line = dw.dwarf_getsrc_die(unit->die, address);
    struct place place = {.file = line ? dw.dwarf_linesrc(line, NULL, NULL) : NULL};
    if (!place.file)
        return place;
    dw.dwarf_lineno(line, &place.line);
    *is_inlined = follow_scopes(unit, address, &place);
    Dwarf_Attribute attribute;
    const char *folder = dw.dwarf_formstring(dw.dwarf_attr(unit->die, DW_AT_comp_dir, &attribute));
    if (folder)
        place.file = path_real(path_join(folder, place.file));
    return place;
}

static const char *symbol_at(struct binary *binary, Dwarf_Addr address)
{
    GElf_Sym symbol;
    GElf_Addr start;
    if (!binary->symbols_indexed) {
        for (int i = dw.dwfl_module_getsymtab(binary->module); --i > 0;)
            if (dw.dwfl_module_getsym_info(binary->module, i, &symbol, &start, NULL, NULL, NULL) &&
                GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
                ranges_add(&binary->symbol_ranges, start, start + symbol.st_size, (size_t)i);
        ranges_settle(&binary->symbol_ranges);
        binary->symbols_indexed = true;
    }
    uint32_t at = ranges_find(&binary->symbol_ranges, address);
    if (at == RANGES_NONE)
        return NULL;
    return dw.dwfl_module_getsym_info(binary->module, (int)at, &symbol, &start, NULL, NULL, NULL);
}

struct place debuginfo_place(const char *path, uint64_t address)
{
    struct binary *binary = open_libdw() ? open_binary(path) : NULL;
    if (!binary || !binary->module)
        return (struct place){0};
    bool is_inlined = false;
    struct place place = place_in_source(binary, address - binary->bias, &is_inlined);
    if (!is_inlined)
        place.symbol = symbol_at(binary, address);
    if (!place.function || demangle(place.symbol) != place.symbol)
        place.function = demangle(place.symbol);
    return place;
}
#else
struct place debuginfo_place(const char *path UNUSED, uint64_t address UNUSED)
{
    return (struct place){0};
}
#endif
