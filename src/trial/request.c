#include "trial/request.h"

#include <inttypes.h>

enum {
    AT_VERSION = 1,
    AT_LIBRARY,
    AT_LIMITS,   /* "TIMEOUT AFTER_DEATH" */
    AT_PROPOSAL, /* "DRIVER VERDICT ..." */
    AT_NEEDS,    /* "SORTING COUNTS DESCRIPTIONS"; the description begins here */
    AT_DRIVERS,
};

/* The words of each driver. Its numbers are "TIER RANK ELDER CONCURRENT SAME_THREAD". */
enum { WORD_NUMBERS, WORD_PATH, WORD_NAMES, WORD_NODES, DRIVER_WORDS };

static const char *text_of(const struct setting_value *value)
{
    return value->text ? value->text : "";
}

struct strings request_describe(const struct driver *drivers, size_t count, struct needs needs)
{
    struct strings words = {0};
    strings_add(&words, keep_format("%d %d %d", needs.sorting, needs.counts, needs.descriptions));
    for (const struct driver *each = drivers; each < drivers + count; each++) {
        const struct candidate *candidate = each->candidate;
        strings_add(&words, keep_format("%d %d %td %d %d", candidate->tier, candidate->rank,
                                        (each->elder ? each->elder : each) - drivers,
                                        (int)candidate->key[DRIVER_CONCURRENT].number,
                                        (int)candidate->key[DRIVER_SAME_THREAD].number));
        strings_add(&words, candidate->path);
        strings_add(&words, text_of(&candidate->key[DRIVER_NAMES]));
        strings_add(&words, text_of(&candidate->key[DRIVER_NODES]));
    }
    return words;
}

struct strings request_arguments(const char *helper, const struct strings *description,
                                 const struct plan *proposal)
{
    TEXT(order);
    FOR_EACH_ENTRY (each, proposal)
        text_format(&order, "%u %u ", each->driver, each->fate.verdict);
    const char *head[AT_NEEDS] = {
        helper,
        [AT_VERSION] = PACKAGE_VERSION,
        [AT_LIBRARY] = config.library,
        [AT_LIMITS] = keep_format("%" PRIu64 " %u", proposal->timeout_ns, proposal->after_death),
        [AT_PROPOSAL] = keep_text(&order),
    };
    struct strings arguments = {0};
    for (size_t i = 0; i < AT_NEEDS + description->count; i++)
        strings_add(&arguments, i < AT_NEEDS ? head[i] : description->item[i - AT_NEEDS]);
    return arguments;
}

static uint64_t next_number(char **rest)
{
    return strtoull(*rest, rest, 10);
}

static void parse_driver(struct driver *drivers, size_t index, char **words)
{
    static struct candidate candidates[CANDIDATES_LIMIT];
    struct candidate *candidate = &candidates[index];
    char *numbers = words[WORD_NUMBERS];
    candidate->tier = (enum tier)next_number(&numbers);
    candidate->rank = (int)next_number(&numbers);
    uint64_t elder = next_number(&numbers);
    candidate->key[DRIVER_CONCURRENT].number = next_number(&numbers);
    candidate->key[DRIVER_SAME_THREAD].number = next_number(&numbers);
    candidate->key[DRIVER_NAMES].text = *words[WORD_NAMES] ? words[WORD_NAMES] : NULL;
    candidate->key[DRIVER_NODES].text = *words[WORD_NODES] ? words[WORD_NODES] : NULL;
    candidate->path = words[WORD_PATH];
    candidate->family = candidate->path;
    stat(candidate->path, &candidate->file);
    drivers[index].candidate = candidate;
    drivers[index].elder = elder < index ? &drivers[elder] : NULL;
}

bool request_parse(struct request *request, size_t count, char **arguments)
{
    static struct driver drivers[CANDIDATES_LIMIT];
    size_t total = (count - AT_DRIVERS) / DRIVER_WORDS;
    if (count < AT_DRIVERS || total > CANDIDATES_LIMIT ||
        strcmp(arguments[AT_VERSION], PACKAGE_VERSION) != 0)
        return false;
    char *limits = arguments[AT_LIMITS];
    char *proposal = arguments[AT_PROPOSAL];
    char *needs = arguments[AT_NEEDS];
    *request = (struct request){arguments[AT_LIBRARY], drivers, .plan.overlap = true};
    request->plan.timeout_ns = next_number(&limits);
    request->plan.after_death = (uint8_t)next_number(&limits);
    request->needs.sorting = next_number(&needs);
    request->needs.counts = next_number(&needs);
    request->needs.descriptions = next_number(&needs);
    for (size_t i = 0; i < total; i++) {
        struct plan_entry *entry = &request->plan.entry[request->plan.count++];
        entry->driver = (uint16_t)next_number(&proposal);
        entry->fate.verdict = (uint8_t)next_number(&proposal);
        parse_driver(drivers, i, &arguments[AT_DRIVERS + i * DRIVER_WORDS]);
    }
    return plan_is_valid(&request->plan, total);
}
