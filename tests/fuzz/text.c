/* Targets for text that users or other programs write. */
#include "base/build_options.h"
#include "base/pattern.h"
#include "check/races.h"
#include "discover/add.h"
#include "discover/choose.h"
#include "discover/pointer.h"
#include "format/faults.h"
#include "format/launch_list.h"
#include "format/selection.h"
#include "fuzz.h"
#include "source/outline.h"

static void fuzz_icd(struct text *text)
{
    static struct candidates found;
    const char *why;
    const char *library = pointer_parse("/nowhere/a.icd", text, &why);
    found.count = 0;
    add_candidate(&found, &(struct source){.origin = "fuzz"}, library);
}

static void fuzz_ini(struct text *text)
{
    sections_parse(&config.ini, "fuzz", "/nowhere/a.ini", text, STRENGTH_VARIABLE - 2);
}

static void fuzz_settings(struct text *text)
{
    static struct candidates found;
    const char *value = text_get(text);
    for (enum setting id = 0; id < SETTINGS; id++)
        setting_offer(id, value, "fuzz", STRENGTH_VARIABLE);
    found.count = 0;
    add_candidate(&found, &(struct source){.origin = "fuzz", .name = "a"}, "/nowhere/liba.so");
    choose_candidates(&found);
    if (text->size < 200) {
        selection_check(value);
        fault_parse(value, &(struct fault){0});
        launch_list_parse(value, &(struct launch_list){0});
        TEXT(options);
        build_options_change(value, value, &options);
    }
}

static void fuzz_races(struct text *text)
{
    struct findings findings = {0};
    races_read(&findings, text, true);
    findings_free(&findings);
}

/* It may include itself, and its first line is also its options. */
static void fuzz_source(struct text *text)
{
    const char *all = text_get(text);
    const struct source_file file = {"self.h", all, text->size};
    struct outline outline = {0};
    outline_read(&outline,
                 &(struct source_unit){file, &file, 1, keep_span(all, strcspn(all, "\n")), ""}, 1);
    outline_free(&outline);
}

void fuzz_text(const char *target, const uint8_t *data, size_t size)
{
    static const struct {
        const char *name;
        void (*run)(struct text *);
    } targets[] = {{"icd", fuzz_icd},
                   {"ini", fuzz_ini},
                   {"settings", fuzz_settings},
                   {"races", fuzz_races},
                   {"source", fuzz_source}};
    TEXT(text);
    text_add(&text, data, strnlen((const char *)data, size));
    for (size_t i = 0; i < LENGTH(targets); i++)
        if (strcmp(targets[i].name, target) == 0)
            targets[i].run(&text);
}
