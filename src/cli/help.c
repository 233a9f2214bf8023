#include "cli/help.h"

#include <ctype.h>
#include <unistd.h>

enum { WORD_LIMIT = 32 };

static void add_row(struct text *out, const char *left, const char *right)
{
    text_format(out, strlen(left) < 28 ? "  %-28s%s\n" : "  %s\n                              %s\n",
                left, right);
}

static void add_settings(struct text *out, const struct verb *verb)
{
    TEXT_LITERAL(
        out, "\nsettings (--drivers is also the variable OCL_DRIVERS and the ini key drivers):\n");
    for (enum setting id = 0; id < SETTINGS; id++) {
        const struct setting_row *row = &setting_rows[id];
        const char *form = !*row->argument               ? "--%s%s"
                           : setting_may_stand_alone(id) ? "--%s[=%s]"
                                                         : "--%s %s";
        if (row->key && verb->settings >> id & 1)
            add_row(out, keep_format(form, setting_key(id, '-'), row->argument), row->help);
    }
}

static void add_verb(struct text *out, const struct verb *verb)
{
    text_format(out, "usage: oclmux %s %s\n%s\nexample: oclmux %s %s\n%s", verb->name, verb->usage,
                verb->help, verb->name, verb->example, *verb->flags ? "\n" : "");
    for (const char *letter = verb->flags; *letter; letter++) {
        const struct flag *flag = verb_flag(verb, *letter);
        const char *short_form = islower(*letter) ? keep_format("-%c, ", *letter) : "";
        add_row(
            out,
            keep_format("%s--%s %s", short_form, flag->name, flag->argument ? flag->argument : ""),
            flag->help);
    }
    if (verb->settings)
        add_settings(out, verb);
}

void help_show(const struct verb *verb)
{
    struct sink sink = sink_open(NULL, STDOUT_FILENO);
    if (verb)
        add_verb(&sink.text, verb);
    else
        TEXT_LITERAL(&sink.text,
                     "usage: oclmux VERB [FLAGS]; `oclmux help VERB` lists its flags\n\n");
    for (const struct verb *each = verbs; !verb && each->name; each++)
        add_row(&sink.text, keep_format("%s %s", each->name, each->usage), each->help);
    sink_close(&sink);
    exit(EXIT_SUCCESS);
}

/* Letters added, dropped, changed, or swapped with their neighbour. */
static size_t edits_between(const char *a, const char *b)
{
    size_t rows = strnlen(a, WORD_LIMIT);
    size_t columns = strnlen(b, WORD_LIMIT);
    size_t edits[WORD_LIMIT + 1][WORD_LIMIT + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++)
        for (size_t k = 0; k <= columns; k++) {
            if (!i || !k) {
                edits[i][k] = i + k;
                continue;
            }
            size_t least = SMALLER(edits[i - 1][k], edits[i][k - 1]) + 1;
            bool differs = tolower((unsigned char)a[i - 1]) != b[k - 1];
            least = SMALLER(least, edits[i - 1][k - 1] + differs);
            if (i > 1 && k > 1 && a[i - 1] == b[k - 2] && a[i - 2] == b[k - 1])
                least = SMALLER(least, edits[i - 2][k - 2] + 1);
            edits[i][k] = least;
        }
    return edits[rows][columns];
}

const char *help_suggest(const char *typed, const struct strings *known, const char *prefix)
{
    const char *best = NULL;
    size_t fewest = LARGER(strlen(typed) / 3, 1) + 1;
    for (size_t i = 0; i < known->count; i++) {
        bool begins_it = strlen(typed) > 2 && strncmp(known->item[i], typed, strlen(typed)) == 0;
        size_t edits = begins_it ? 1 : edits_between(typed, known->item[i]);
        if (edits < fewest) {
            fewest = edits;
            best = known->item[i];
        }
    }
    return best ? keep_format("; did you mean %s%s?", prefix, best) : "";
}
