#include "config/sections.h"

#include <strings.h>

#include "base/file.h"
#include "base/lines.h"
#include "base/log.h"
#include "base/pattern.h"
#include "config/environment.h"
#include "config/inifile.h"

enum { DRIVER_SECTIONS_LIMIT = 1024 };

enum section { SECTION_NONE, SECTION_UNKNOWN, SECTION_SETTINGS, SECTION_PROGRAM, SECTION_DRIVER };

struct ini_source {
    struct sections *into;
    const char *program;
    const char *folder; /* NULL for the catalogue */
    int strength;
    enum section section;
    bool applies; /* false in another program's section, which is only checked */
    struct driver_section *driver;
};

static const struct {
    const char *name;
    enum setting_kind kind;
} driver_keys[DRIVER_KEYS] = {
    [DRIVER_LIBRARY] = {"library", KIND_PATH},
    [DRIVER_ENABLED] = {"enabled", KIND_BOOL},
    [DRIVER_CONCURRENT] = {"concurrent", KIND_BOOL},
    [DRIVER_SAME_THREAD] = {"same_thread", KIND_BOOL},
    [DRIVER_NAMES] = {"names", KIND_TEXT},
    [DRIVER_FOLDERS] = {"folders", KIND_PATHS},
    [DRIVER_SEARCH] = {"search", KIND_BOOL},
    [DRIVER_TYPES] = {"types", KIND_TEXT},
    [DRIVER_NODES] = {"nodes", KIND_PATHS},
    [DRIVER_PCI_VENDOR] = {"pci_vendor", KIND_TEXT},
    [DRIVER_VISIBILITY] = {"visibility", KIND_TEXT},
    [DRIVER_NEEDS] = {"needs", KIND_TEXT},
};

static const char *origin_of(const struct ini_source *source, const struct ini_entry *entry)
{
    return source->folder ? keep_format("%s:%u", entry->file, entry->line) : "the catalogue";
}

static void complain(const struct ini_entry *entry, const char *what, const char *why)
{
    log_problem("%s:%u: %.60s: %s", entry->file, entry->line, what, why);
}

/* The value with its variables expanded and its paths anchored; NULL if nothing is left of it.
 * The catalogue's paths may name variables that are not set. */
static const char *expand(const struct ini_source *source, const struct ini_entry *entry,
                          enum setting_kind kind, bool bare_names)
{
    bool is_path = kind == KIND_PATH || kind == KIND_PATHS;
    if (!*entry->value || (!source->folder && !strchr(entry->value, '$')))
        return entry->value;
    struct strings parts = strings_split(entry->value, kind == KIND_PATHS ? ":" : "");
    TEXT(all);
    for (size_t i = 0; i < parts.count; i++) {
        const char *unset;
        const char *part = env_expand(parts.item[i], &unset);
        if (!part && source->folder && source->applies && !env_privileged())
            complain(entry, entry->key, keep_format("the variable %s is not set", unset));
        if (part && is_path && source->folder && (!bare_names || strchr(part, '/')))
            part = path_join(source->folder, part);
        if (part)
            text_item(&all, ":", part);
    }
    return all.size ? keep_text(&all) : NULL;
}

static void take_setting(struct ini_source *source, const struct ini_entry *entry)
{
    enum setting id = setting_find(entry->key);
    if (id == SETTINGS) {
        bool prefixed = strncasecmp(entry->key, "OCL_", 4) == 0;
        complain(entry, entry->key, prefixed ? "unknown key; keys go without OCL_" : "unknown key");
        return;
    }
    const char *value = expand(source, entry, setting_rows[id].kind, false);
    const char *origin = origin_of(source, entry);
    if (value && id == SETTING_VENDOR_PATH) {
        if (source->applies) {
            strings_add(&source->into->vendor_origins, origin);
            strings_add(&source->into->vendor_paths, value);
        }
    } else if (value) {
        int strength =
            source->applies ? source->strength + (source->section == SECTION_PROGRAM) : -1;
        const char *wrong = setting_offer(id, value, origin, strength);
        if (wrong)
            complain(entry, entry->key, keep_format("%s, not \"%.60s\"", wrong, value));
    }
}

static void take_driver_key(struct ini_source *source, const struct ini_entry *entry)
{
    enum driver_key id = 0;
    while (id < DRIVER_KEYS && strcasecmp(driver_keys[id].name, entry->key) != 0)
        id++;
    if (id == DRIVER_KEYS) {
        complain(entry, entry->key, "unknown key for a driver");
        return;
    }
    const char *text = expand(source, entry, driver_keys[id].kind, id == DRIVER_LIBRARY);
    if (!text)
        return;
    struct setting_value value = {*text ? text : NULL, origin_of(source, entry), 0,
                                  source->strength};
    const char *wrong = setting_parse(driver_keys[id].kind, "", text, &value.number);
    if (wrong) {
        complain(entry, entry->key, keep_format("%s, not \"%.60s\"", wrong, text));
    } else if (value.strength >= source->driver->key[id].strength) {
        source->driver->key[id] = value;
        if (id == DRIVER_LIBRARY)
            source->driver->library_folder = source->folder;
    }
}

static struct driver_section *driver_named(struct sections *sections, const char *name)
{
    struct driver_section **link = &sections->drivers;
    size_t count = 0;
    for (; *link; link = &(*link)->next, count++)
        if (strcasecmp((*link)->name, name) == 0)
            return *link;
    if (count < DRIVER_SECTIONS_LIMIT && (*link = keep_alloc(sizeof **link)))
        (*link)->name = name;
    return *link;
}

/* NAME from "WORD NAME", or NULL. */
static const char *after_word(const char *section, const char *word)
{
    size_t size = strlen(word);
    size_t blanks = strncasecmp(section, word, size) == 0 ? strspn(section + size, " \t") : 0;
    return blanks ? lines_unquote(section + size + blanks) : NULL;
}

static void begin_section(struct ini_source *source, const struct ini_entry *entry)
{
    const char *name;
    source->applies = true;
    source->section = SECTION_UNKNOWN;
    if (strcasecmp(entry->section, "settings") == 0) {
        source->section = SECTION_SETTINGS;
    } else if ((name = after_word(entry->section, "program"))) {
        struct pattern programs = pattern_parse(name);
        source->section = SECTION_PROGRAM;
        source->applies =
            pattern_select(&programs, &(struct pattern_name){source->program, 0}, 1) >= 0;
    } else if (!(name = after_word(entry->section, "driver"))) {
        complain(entry, entry->section,
                 "unknown section; expected [settings], [driver NAME] or [program NAME]");
    } else if ((source->driver = driver_named(source->into, name))) {
        source->section = SECTION_DRIVER;
    } else {
        complain(entry, entry->section, "no room for more drivers; the limit is 1024 sections");
    }
}

static void visit(struct ini_source *source, const struct ini_entry *entry)
{
    if (!entry->key)
        begin_section(source, entry);
    else if (source->section == SECTION_NONE)
        complain(entry, entry->key, "this key needs a section above it, such as [settings]");
    else if (source->section == SECTION_DRIVER)
        take_driver_key(source, entry);
    else if (source->section != SECTION_UNKNOWN)
        take_setting(source, entry);
}

void sections_parse(struct sections *into, const char *program, const char *file, struct text *text,
                    int strength)
{
    struct ini_source source = {into, program, file ? path_folder(file) : NULL, strength};
    inifile_parse(file ? file : "drivers.ini", text, visit, &source);
}
