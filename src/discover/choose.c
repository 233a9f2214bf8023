#include "discover/choose.h"

#include <strings.h>

#include "base/log.h"
#include "base/pattern.h"
#include "discover/resolve.h"

enum { NAMES_MATCHED = 16 };

static void apply_sections(struct candidate *candidate)
{
    for (const struct driver_section *each = config.ini.drivers; each; each = each->next)
        if (strings_have(&candidate->names, each->name))
            for (size_t k = 0; k < DRIVER_KEYS; k++)
                if (each->key[k].strength > candidate->key[k].strength)
                    candidate->key[k] = each->key[k];
}

bool choose_is_asked_for(const char *name)
{
    struct strings terms = strings_split(settings[SETTING_DRIVERS].text, ",");
    return strings_have(&terms, name);
}

static bool is_type(const char *word)
{
    return !strcasecmp(word, "gpu") || !strcasecmp(word, "cpu") || !strcasecmp(word, "accelerator");
}

/* Whether the types of devices alone can rule a driver out. A name or an address could belong to
 * any driver, and an index counts the devices of all. */
static bool decided_by_type(const struct pattern *devices)
{
    uint64_t index;
    for (size_t i = 0; i < devices->count; i++) {
        const struct pattern_term *term = &devices->term[i];
        if (term->removes ? text_to_uint(term->text, &index) : !is_type(term->text))
            return false;
    }
    return devices->count;
}

static bool may_offer(const struct candidate *candidate, struct pattern *devices)
{
    struct strings types = strings_split(candidate->key[DRIVER_TYPES].text, ",");
    for (size_t i = 0; i < types.count; i++)
        if (pattern_select(devices, &PATTERN_WORD(types.item[i]), 1) >= 0)
            return true;
    return !types.count;
}

static int rank_in(const struct candidate *candidate, struct pattern *drivers)
{
    struct pattern_name names[NAMES_MATCHED + 2] = {PATTERN_WORD("all"),
                                                    {candidate_name(candidate), 0}};
    size_t count = 2;
    for (size_t i = 1; i < candidate->names.count && count < LENGTH(names); i++)
        names[count++].text = candidate->names.item[i];
    return pattern_select(drivers, names, count);
}

bool choose_allows(const char *name)
{
    struct pattern drivers = pattern_parse(settings[SETTING_DRIVERS].text);
    return rank_in(&(struct candidate){.family = name}, &drivers) >= 0;
}

/* A variable or a flag that names a driver beats an ini file that disables it. */
static bool is_disabled(const struct candidate *candidate)
{
    const struct setting_value *enabled = &candidate->key[DRIVER_ENABLED];
    if (!enabled->text || enabled->number)
        return false;
    for (size_t i = 0; i < candidate->names.count; i++)
        if (settings[SETTING_DRIVERS].strength > enabled->strength &&
            choose_is_asked_for(candidate->names.item[i]))
            return false;
    return true;
}

static bool is_known(const char *name)
{
    for (const struct driver_section *each = config.ini.drivers; each; each = each->next)
        if (strcasecmp(each->name, name) == 0)
            return true;
    return false;
}

/* A known driver that this machine lacks is absent hardware, not a typing error. */
static void report_unmatched(const struct pattern *drivers, const struct candidates *found)
{
    bool any = false;
    for (size_t t = 0; t < drivers->count; t++)
        any |= drivers->term[t].matched && !drivers->term[t].removes;
    for (size_t t = 0; t < drivers->count; t++) {
        const struct pattern_term *term = &drivers->term[t];
        if (term->matched || (is_known(term->text) && (any || term->removes)))
            continue;
        TEXT(names);
        for (size_t i = 0; i < found->count; i++)
            text_item(&names, ", ", candidate_name(found->item[i]));
        log_problem("%s: no driver here is called %s; found: %s", setting_cite(SETTING_DRIVERS),
                    term->text, names.size ? text_get(&names) : "none");
    }
}

void choose_candidates(struct candidates *found)
{
    struct pattern drivers = pattern_parse(settings[SETTING_DRIVERS].text);
    struct pattern devices = pattern_parse(settings[SETTING_DEVICES].text);
    bool by_type = decided_by_type(&devices);
    for (size_t i = 0; i < found->count; i++) {
        struct candidate *each = found->item[i];
        const char *by = NULL;
        apply_sections(each);
        each->rank = rank_in(each, &drivers);
        if (each->rank < 0)
            by = setting_cite(SETTING_DRIVERS);
        else if (is_disabled(each))
            by = keep_format("enabled = no (%s)", each->key[DRIVER_ENABLED].origin);
        else if (by_type && !may_offer(each, &devices))
            by = setting_cite(SETTING_DEVICES);
        if (by)
            candidate_judge(each, VERDICT_DISABLED, keep_format("left out by %s", by));
        else if (each->verdict == VERDICT_PENDING && *each->path == '/')
            each->runtime = resolve_nearby(each->path, CXX_RUNTIME);
    }
    report_unmatched(&drivers, found);
}
