/* The command line. */
#include <getopt.h>
#include <unistd.h>

#include "base/file.h"
#include "base/lines.h"
#include "cli/launch.h"
#include "config/settings.h"
#include "format/launch_list.h"
#include "format/selection.h"

enum operands { TAKES_NOTHING, TAKES_PROGRAM, TAKES_FOLDER, TAKES_COMMAND, TAKES_EITHER };

static const struct verb {
    const char *name;
    int (*run)(const struct options *);
    enum operands takes;
    const char *flags, *required; /* by their letters below */
    const char *usage, *help;
} verbs[] = {
    {"list", verb_list, TAKES_NOTHING, "J", "", "[--json]",
     "platforms and devices, and where each driver came from"},
    {"doctor", verb_doctor, TAKES_PROGRAM, "J", "", "[--json] [PROGRAM]",
     "what became of each driver, and what to do about it"},
    {"run", verb_run, TAKES_COMMAND, "", "", "-- CMD", "run CMD with this loader"},
    {"trace", verb_trace, TAKES_COMMAND, "eoFS", "", "[-e CALLS] [-o FILE] -- CMD",
     "print CMD's calls as it runs"},
    {"record", verb_record, TAKES_COMMAND, "eo", "o",
     "-o DIR [--device-time[=N]] [--capture[=LIST]] -- CMD", "record CMD's calls"},
    {"show", verb_show, TAKES_FOLDER, "eFSRKP", "", "[-e CALLS] DIR", "print a recording"},
    {"report", verb_report, TAKES_FOLDER, "JRKU", "", "[--json] DIR",
     "times, counts and mistakes in a recording"},
    {"export", verb_export, TAKES_FOLDER, "oRK", "o", "-o FILE.json DIR",
     "a timeline for Perfetto and chrome://tracing"},
    {"check", verb_check, TAKES_COMMAND, "JoHACU", "", "[--hang SECONDS] [--races] -- CMD",
     "run CMD and explain its OpenCL mistakes"},
    {"compare", verb_compare, TAKES_EITHER, "GOTkJoHKP", "G",
     "--against WHAT [-k LIST] (-- CMD | DIR)",
     "run launches again on another device, and explain those that differ"},
    {"extract", verb_extract, TAKES_FOLDER, "koTKP", "ko", "-k LAUNCH -o FOLDER DIR",
     "write one captured launch as a C program of its own"},
};

/* Only the lower-case letters are also short flags. */
static const struct flag {
    char letter;
    const char *name, *argument, *help;
} flags[] = {
    {'e', "calls", "CALLS", "only these: errors, groups such as kernel, or globs; ! removes"},
    {'o', "output", "PATH", "where to write"},
    {'J', "json", NULL, "write JSON"},
    {'F', "full", NULL, "do not abbreviate sources, strings and arrays"},
    {'S', "sites", NULL, "add where each call was made"},
    {'R', "run", "N", "only this run, if the folder holds several"},
    {'K', "rank", "N", "only this rank"},
    {'P', "pid", "N", "only this process or thread"},
    {'H', "hang", "SECONDS", "give up on a call or a launch that takes this long"},
    {'A', "races", NULL, "run on Oclgrind, to find races and bad accesses in kernels"},
    {'C', "calls-only", NULL, "do not touch device memory, or run any launch again"},
    {'U', "suppress", "FILE", "leave out the findings that match its lines, KIND [GLOB]"},
    {'G', "against", "WHAT", "a driver's name, a term of OCL_DEVICES, or same"},
    {'O', "against-options", "WORDS", "change the second build's options; !word removes one"},
    {'T', "tolerance", "FRACTION", "by which floats may differ, such as 1e-4; 0 for none"},
    {'k', "launches", "LIST", "only these: KERNEL, KERNEL:N, KERNEL:N-M or KERNEL:N+, with globs"},
};

enum { FIRST_SETTING = 256 };

static bool takes_settings(const struct verb *verb)
{
    return verb->takes != TAKES_FOLDER;
}

/* As in `--hide-empty`, `--device-time[=N]` and `--capture[=LIST]`. */
static bool may_stand_alone(enum setting id)
{
    return setting_rows[id].kind == KIND_BOOL || setting_rows[id].kind == KIND_COUNT ||
           id == SETTING_CAPTURE;
}

static void add_help(struct text *out, const char *left, const char *right)
{
    text_format(out, strlen(left) < 28 ? "  %-28s%s\n" : "  %s\n                              %s\n",
                left, right);
}

static void add_settings_help(struct text *out)
{
    TEXT_LITERAL(
        out, "\nsettings (--drivers is also the variable OCL_DRIVERS and the ini key drivers):\n");
    for (enum setting id = 0; id < SETTINGS; id++) {
        const struct setting_row *row = &setting_rows[id];
        const char *form = !*row->argument       ? "--%s%s"
                           : may_stand_alone(id) ? "--%s[=%s]"
                                                 : "--%s %s";
        if (row->key)
            add_help(out, keep_format(form, setting_key(id, '-'), row->argument), row->help);
    }
}

static void add_verb_help(struct text *out, const struct verb *verb)
{
    text_format(out, "usage: oclmux %s %s\n%s\n\n", verb->name, verb->usage, verb->help);
    for (const struct flag *flag = flags; flag < flags + LENGTH(flags); flag++) {
        const char *short_form = flag->letter >= 'a' ? keep_format("-%c, ", flag->letter) : "";
        if (strchr(verb->flags, flag->letter))
            add_help(out,
                     keep_format("%s--%s %s", short_form, flag->name,
                                 flag->argument ? flag->argument : ""),
                     flag->help);
    }
    if (takes_settings(verb))
        add_settings_help(out);
}

static _Noreturn void show_help(const struct verb *verb)
{
    struct sink sink = sink_open(NULL, STDOUT_FILENO);
    if (verb)
        add_verb_help(&sink.text, verb);
    else
        TEXT_LITERAL(&sink.text,
                     "usage: oclmux VERB [FLAGS]; `oclmux VERB --help` lists its flags\n\n");
    for (size_t i = 0; !verb && i < LENGTH(verbs); i++)
        add_help(&sink.text, keep_format("%s %s", verbs[i].name, verbs[i].usage), verbs[i].help);
    sink_close(&sink);
    exit(EXIT_SUCCESS);
}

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

static void take_flag(struct options *options, int letter)
{
    options->json |= letter == 'J';
    options->full |= letter == 'F';
    options->sites |= letter == 'S';
    options->races |= letter == 'A';
    options->calls_only |= letter == 'C';
    options->one_rank |= letter == 'K';
    options->has_tolerance |= letter == 'T';
    if (letter == 'e')
        check_calls("-e", options->calls = optarg);
    else if (letter == 'o')
        options->output = optarg;
    else if (letter == 'k')
        check_launches("-k", options->launches = optarg);
    else if (letter == 'G')
        options->against = optarg;
    else if (letter == 'O')
        options->against_options = optarg;
    else if (letter == 'T')
        options->tolerance = read_tolerance();
    else if (letter == 'R')
        options->run = number_for("run", KIND_COUNT);
    else if (letter == 'K')
        options->rank = number_for("rank", KIND_COUNT);
    else if (letter == 'P')
        options->pid = number_for("pid", KIND_COUNT);
    else if (letter == 'H')
        options->hang_ns = number_for("hang", KIND_SECONDS);
    else if (letter == 'U')
        read_suppressions(&options->suppressions);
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
    for (const struct flag *flag = flags; flag < flags + LENGTH(flags); flag++)
        if (strchr(verb->flags, flag->letter))
            *table++ = (struct option){flag->name, flag->argument ? required_argument : no_argument,
                                       NULL, flag->letter};
    for (enum setting id = 0; takes_settings(verb) && id < SETTINGS; id++)
        if (setting_rows[id].key)
            *table++ = (struct option){setting_key(id, '-'),
                                       may_stand_alone(id) ? optional_argument : required_argument,
                                       NULL, FIRST_SETTING + (int)id};
}

static bool takes_command(const struct verb *verb)
{
    return verb->takes == TAKES_COMMAND || verb->takes == TAKES_EITHER;
}

static void check_operands(const struct verb *verb, const struct options *options, int count)
{
    bool is_needed =
        verb->takes != TAKES_NOTHING && verb->takes != TAKES_PROGRAM && !options->folder;
    int most = takes_command(verb) ? count : verb->takes != TAKES_NOTHING;
    if (count < is_needed || count > (options->folder ? 0 : most))
        cli_fail(EXIT_USAGE, "usage: oclmux %s %s", verb->name, verb->usage);
}

static void check_required(const struct verb *verb, const char *given)
{
    for (const struct flag *flag = flags; flag < flags + LENGTH(flags); flag++)
        if (strchr(verb->required, flag->letter) && !strchr(given, flag->letter))
            cli_fail(EXIT_USAGE, "%s needs %s %s: oclmux %s %s", verb->name,
                     flag->letter >= 'a' ? keep_format("-%c", flag->letter)
                                         : keep_format("--%s", flag->name),
                     flag->argument, verb->name, verb->usage);
}

/* Adds the letters of the flags to `given`. With a command, the flags end where it begins. */
static void take_flags(const struct verb *verb, int count, char **words, struct options *options,
                       struct text *given)
{
    struct option table[LENGTH(flags) + SETTINGS + 2] = {0};
    list_options(verb, table);
    const char *letters = takes_command(verb) ? "+:he:o:k:" : ":he:o:k:";
    for (int code; (code = getopt_long(count, words, letters, table, NULL)) != -1;) {
        if (code == 'h')
            show_help(verb);
        if (code == ':')
            cli_fail(EXIT_USAGE, "%s needs a value", words[optind - 1]);
        if (code >= FIRST_SETTING) {
            take_setting((enum setting)(code - FIRST_SETTING));
        } else if (code != '?' && strchr(verb->flags, code)) {
            take_flag(options, code);
            text_char(given, (char)code);
        } else if (code != '?' || (optopt >= 'a' && optopt <= 'z')) {
            cli_fail(EXIT_USAGE, "%s has no flag -%c", verb->name, code == '?' ? optopt : code);
        } else {
            cli_fail(EXIT_USAGE, "%s has no flag %s", verb->name, words[optind - 1]);
        }
    }
}

/* Without --, a word is a folder if there is such, or if it is no command either. */
static bool names_a_folder(const char *word)
{
    return file_exists(path_join(word, ".")) || !launch_find(word);
}

static int run_verb(const struct verb *verb, int count, char **words)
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
    return verb->run(&options);
}

int main(int count, char **words)
{
    if (count < 2)
        cli_fail(EXIT_USAGE, "a verb is missing");
    if (!strcmp(words[1], "--help") || !strcmp(words[1], "-h") || !strcmp(words[1], "help"))
        show_help(NULL);
    if (strcmp(words[1], "--version") == 0)
        return !file_write_all(STDOUT_FILENO, PACKAGE_STRING "\n", sizeof PACKAGE_STRING);
    for (const struct verb *verb = verbs; verb < verbs + LENGTH(verbs); verb++)
        if (strcmp(verb->name, words[1]) == 0)
            return run_verb(verb, count - 1, words + 1);
    cli_fail(EXIT_USAGE, "%s is no verb", words[1]);
}
