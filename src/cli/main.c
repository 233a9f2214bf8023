/* The command line. */
#include <getopt.h>
#include <unistd.h>

#include "base/file.h"
#include "base/lines.h"
#include "cli/cli.h"
#include "config/settings.h"
#include "format/selection.h"

enum operands { TAKES_NOTHING, TAKES_PROGRAM, TAKES_FOLDER, TAKES_COMMAND };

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
    {"record", verb_record, TAKES_COMMAND, "eo", "o", "-o DIR [--device-time[=N]] -- CMD",
     "record CMD's calls"},
    {"show", verb_show, TAKES_FOLDER, "eFSRKP", "", "[-e CALLS] DIR", "print a recording"},
    {"report", verb_report, TAKES_FOLDER, "JRKU", "", "[--json] DIR",
     "times, counts and mistakes in a recording"},
    {"export", verb_export, TAKES_FOLDER, "oRK", "o", "-o FILE.json DIR",
     "a timeline for Perfetto and chrome://tracing"},
    {"check", verb_check, TAKES_COMMAND, "JoHAU", "", "[--hang SECONDS] [--races] -- CMD",
     "run CMD and explain its OpenCL mistakes"},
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
    {'H', "hang", "SECONDS", "end the program if a call takes this long"},
    {'A', "races", NULL, "run on Oclgrind, to find races and bad accesses in kernels"},
    {'U', "suppress", "FILE", "leave out the findings that match its lines, KIND [GLOB]"},
};

enum { FIRST_SETTING = 256 };

static bool takes_settings(const struct verb *verb)
{
    return verb->takes != TAKES_FOLDER;
}

/* As in `--hide-empty` and `--device-time[=N]`. */
static bool may_stand_alone(enum setting id)
{
    return setting_rows[id].kind == KIND_BOOL || setting_rows[id].kind == KIND_COUNT;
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
    options->one_rank |= letter == 'K';
    if (letter == 'e')
        check_calls("-e", options->calls = optarg);
    else if (letter == 'o')
        options->output = optarg;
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

static void check_operands(const struct verb *verb, const struct options *options, int count)
{
    int least = verb->takes >= TAKES_FOLDER;
    int most = verb->takes == TAKES_COMMAND ? count : verb->takes != TAKES_NOTHING;
    if (count < least || count > most || (strchr(verb->required, 'o') && !options->output))
        cli_fail(EXIT_USAGE, "usage: oclmux %s %s", verb->name, verb->usage);
}

static int run_verb(const struct verb *verb, int count, char **words)
{
    struct options options = {0};
    struct option table[LENGTH(flags) + SETTINGS + 2] = {0};
    list_options(verb, table);
    /* With a command, the flags end where it begins. */
    const char *letters = verb->takes == TAKES_COMMAND ? "+:he:o:" : ":he:o:";
    for (int code; (code = getopt_long(count, words, letters, table, NULL)) != -1;) {
        if (code == 'h')
            show_help(verb);
        if (code == ':')
            cli_fail(EXIT_USAGE, "%s needs a value", words[optind - 1]);
        if (code >= FIRST_SETTING)
            take_setting((enum setting)(code - FIRST_SETTING));
        else if (code != '?' && strchr(verb->flags, code))
            take_flag(&options, code);
        else if (code != '?' || (optopt >= 'a' && optopt <= 'z'))
            cli_fail(EXIT_USAGE, "%s has no flag -%c", verb->name, code == '?' ? optopt : code);
        else
            cli_fail(EXIT_USAGE, "%s has no flag %s", verb->name, words[optind - 1]);
    }
    options.operands = words + optind;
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
