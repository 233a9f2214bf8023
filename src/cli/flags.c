#include "cli/flags.h"

#include <ctype.h>
#include <getopt.h>
#include <unistd.h>

#include "base/file.h"
#include "base/lines.h"
#include "base/process.h"
#include "cli/help.h"
#include "cli/launch.h"
#include "config/environment.h"
#include "format/launch_list.h"
#include "format/selection.h"

enum { FIRST_SETTING = 256, FLAGS_LIMIT = 16 };

static uint64_t number_for(const char *flag, enum setting_kind kind)
{
    uint64_t number;
    const char *wrong = setting_parse(kind, "", optarg, &number);
    if (wrong)
        cli_fail(EXIT_USAGE, "--%s %s: %s", flag, optarg, wrong);
    return number;
}

static void check_calls(const char *flag, const char *list)
{
    const char *wrong = setting_is_off(list) ? NULL : selection_check(list);
    if (wrong)
        cli_fail(EXIT_USAGE, "%s: %s", flag, wrong);
}

static void check_launches(const char *flag, const char *list)
{
    const char *wrong = launch_list_parse(list, &(struct launch_list){0});
    if (wrong)
        cli_fail(EXIT_USAGE, "%s: %s", flag, wrong);
}

static double read_tolerance(void)
{
    char *end;
    double fraction = strtod(optarg, &end);
    if (end == optarg || *end || !(fraction >= 0 && fraction < 1))
        cli_fail(EXIT_USAGE, "--tolerance %s: expected a fraction from 0 up to 1, such as 1e-4",
                 optarg);
    return fraction;
}

static void read_suppressions(struct strings *into)
{
    TEXT(text);
    const char *wrong = lines_read(optarg, &text);
    if (wrong)
        cli_fail(EXIT_USAGE, "--suppress %s: %s", optarg, wrong);
    struct lines lines = lines_of(&text);
    for (const char *line; (line = lines_next(&lines));)
        strings_add(into, keep_string(line));
}

/* Folders are made for a name that varies, as nobody can make them beforehand. */
static const char *output_path(const struct verb *verb)
{
    const char *path = process_expand_name(optarg, env_launcher().rank);
    if (!*path)
        cli_fail(EXIT_USAGE, "%s needs a name after -o", verb->name);
    if (strcmp(path, optarg) != 0 && strchr(path, '/'))
        folder_make(path_folder(path));
    return path;
}

static void take_switch(struct options *options, int letter)
{
    options->json |= letter == 'J';
    options->full |= letter == 'F';
    options->sites |= letter == 'S';
    options->bare |= letter == 'D';
    options->all |= letter == 'L';
    options->races |= letter == 'A';
    options->calls_only |= letter == 'C';
    options->one_rank |= letter == 'K';
    options->has_tolerance |= letter == 'T';
}

static void take_flag(const struct verb *verb, struct options *options, int letter)
{
    take_switch(options, letter);
    switch (letter) {
    case 'e':
        options->calls = optarg;
        check_calls("-e", optarg);
        break;
    case 'o':
        options->output = output_path(verb);
        break;
    case 'k':
        options->launches = optarg;
        check_launches("-k", optarg);
        break;
    case 'B':
        options->object = optarg;
        break;
    case 'N':
        options->range = optarg;
        break;
    case 'X':
        options->from_ns = optarg[strspn(optarg, "0.")] ? number_for("from", KIND_SECONDS) : 0;
        break;
    case 'Y':
        options->to_ns = number_for("to", KIND_SECONDS);
        break;
    case 'G':
        options->against = optarg;
        break;
    case 'O':
        options->against_options = optarg;
        break;
    case 'T':
        options->tolerance = read_tolerance();
        break;
    case 'R':
        options->run = number_for("run", KIND_COUNT);
        break;
    case 'K':
        options->rank = number_for("rank", KIND_COUNT);
        break;
    case 'P':
        options->pid = number_for("pid", KIND_COUNT);
        break;
    case 'H':
        options->hang_ns = number_for("hang", KIND_SECONDS);
        break;
    case 'U':
        read_suppressions(&options->suppressions);
        break;
    default:
        break;
    }
}

/* As in `--device-time 16` and `--capture blur`, where the word can be no program. */
static void take_loose_value(enum setting id, int count, char **words)
{
    const char *word = optind < count ? words[optind] : "";
    if (optarg || !*word || *word == '-' || launch_find(word))
        return;
    if (id == SETTING_CAPTURE
            ? optind + 1 < count && *words[optind + 1] == '-' && !strchr(word, '/')
            : isdigit((unsigned char)*word))
        optarg = words[optind++];
}

/* The program gets it as a variable, with paths that survive a chdir. */
static void take_setting(enum setting id)
{
    const char *flag = keep_format("--%s", setting_key(id, '-'));
    const char *value = optarg ? optarg : "1";
    enum setting_kind kind = setting_rows[id].kind;
    if (kind == KIND_PATH || kind == KIND_PATHS) {
        struct strings paths = strings_split(value, kind == KIND_PATHS ? ":" : "");
        for (size_t i = 0; i < paths.count; i++)
            if (kind == KIND_PATH || file_exists(paths.item[i]))
                paths.item[i] = path_absolute(paths.item[i]);
        value = strings_join(&paths, ":");
    }
    const char *wrong = setting_offer(id, value, flag, STRENGTH_FLAG);
    if (wrong)
        cli_fail(EXIT_USAGE, "%s %s: %s", flag, value, wrong);
    if (id == SETTING_TRACE || id == SETTING_RECORD_CALLS)
        check_calls(flag, value);
    if (id == SETTING_CAPTURE && !setting_is_off(value))
        check_launches(flag, value);
    setenv(setting_rows[id].variable, value, 1);
}

static void list_options(const struct verb *verb, struct option *table)
{
    *table++ = (struct option){"help", no_argument, NULL, 'h'};
    for (const char *letter = verb->flags; *letter; letter++) {
        const struct flag *flag = verb_flag(verb, *letter);
        *table++ = (struct option){flag->name, flag->argument ? required_argument : no_argument,
                                   NULL, *letter};
    }
    for (enum setting id = 0; verb->settings && id < SETTINGS; id++)
        if (setting_rows[id].key)
            *table++ =
                (struct option){setting_key(id, '-'),
                                setting_may_stand_alone(id) ? optional_argument : required_argument,
                                NULL, FIRST_SETTING + (int)id};
}

static void check_operands(const struct verb *verb, const struct options *options, int count)
{
    bool is_needed =
        verb->takes != TAKES_NOTHING && verb->takes != TAKES_PROGRAM && !options->folder;
    int most = verb->takes == TAKES_FOLDERS ? 2 : verb->takes != TAKES_NOTHING;
    most = options->folder ? 0 : verb_takes_command(verb) ? count : most;
    if (count > most)
        cli_fail(EXIT_USAGE, "%s is one word too many; usage: oclmux %s %s",
                 options->operands[most], verb->name, verb->usage);
    if (count < is_needed)
        cli_fail(EXIT_USAGE, "%s is missing; usage: oclmux %s %s",
                 verb_takes_command(verb) ? "the command to run" : "the recording's folder",
                 verb->name, verb->usage);
}

static void check_required(const struct verb *verb, const char *given)
{
    for (const char *letter = verb->required; *letter; letter++) {
        const struct flag *flag = verb_flag(verb, *letter);
        if (!strchr(given, *letter))
            cli_fail(EXIT_USAGE, "%s needs %s %s: oclmux %s %s", verb->name,
                     islower(*letter) ? keep_format("-%c", *letter)
                                      : keep_format("--%s", flag->name),
                     flag->argument, verb->name, verb->usage);
    }
}

static const char *verbs_with(const char *name)
{
    struct strings names = {0};
    for (const struct verb *verb = verbs; verb->name; verb++) {
        bool has_it = verb->settings && setting_find(name) != SETTINGS &&
                      verb->settings >> setting_find(name) & 1;
        for (const char *letter = verb->flags; *letter; letter++)
            has_it |= strcmp(verb_flag(verb, *letter)->name, name) == 0;
        if (has_it)
            strings_add(&names, verb->name);
    }
    return strings_join(&names, ", ");
}

static _Noreturn void refuse_flag(const struct verb *verb, const struct option *table,
                                  const char *word)
{
    const char *bare = word + strspn(word, "-");
    const char *name = keep_span(bare, strcspn(bare, "="));
    struct strings known = {0};
    for (; table->name; table++)
        strings_add(&known, table->name);
    if (word[1] == '-' && strings_have(&known, name) && strchr(word, '='))
        cli_fail(EXIT_USAGE, "--%s takes no value", name);
    const char *hint = !strings_have(&known, name) && *verbs_with(name)
                           ? keep_format("; it is for %s", verbs_with(name))
                           : help_suggest(name, &known, "--");
    cli_fail(EXIT_USAGE, "%s has no flag %s%s", verb->name, word, hint);
}

/* Adds the letters of the flags to `given`. With a command, the flags end where it begins. */
static void take_flags(const struct verb *verb, int count, char **words, struct options *options,
                       struct text *given)
{
    struct option table[FLAGS_LIMIT + SETTINGS] = {0};
    list_options(verb, table);
    const char *letters = verb_takes_command(verb) ? "+:he:o:k:" : ":he:o:k:";
    for (int code, at = optind; (code = getopt_long(count, words, letters, table, NULL)) != -1;
         at = optind) {
        if (code == 'h')
            help_show(verb);
        if (code == ':')
            cli_fail(EXIT_USAGE, "%s needs a value", words[optind - 1]);
        if (code >= FIRST_SETTING) {
            take_loose_value((enum setting)(code - FIRST_SETTING), count, words);
            take_setting((enum setting)(code - FIRST_SETTING));
        } else if (code != '?' && strchr(verb->flags, code)) {
            take_flag(verb, options, code);
            text_char(given, (char)code);
        } else if (code != '?') {
            cli_fail(EXIT_USAGE, "%s has no flag -%c", verb->name, code);
        } else {
            /* In the middle of a word, getopt has not moved on. */
            refuse_flag(verb, table,
                        words[optind > at && *words[optind - 1] == '-' ? optind - 1 : optind]);
        }
    }
}

/* Without --, a word is a folder if there is such, or if it is no command either. */
static bool names_a_folder(const char *word)
{
    return file_exists(path_join(word, ".")) || !launch_find(word);
}

struct options flags_read(const struct verb *verb, int count, char **words)
{
    struct options options = {0};
    TEXT(given);
    take_flags(verb, count, words, &options, &given);
    if (verb->takes == TAKES_EITHER && optind < count && strcmp(words[optind - 1], "--") != 0 &&
        names_a_folder(words[optind])) {
        options.folder = words[optind++];
        take_flags(verb, count, words, &options, &given);
    }
    options.operands = words + optind;
    check_required(verb, text_get(&given));
    check_operands(verb, &options, count - optind);
    return options;
}
