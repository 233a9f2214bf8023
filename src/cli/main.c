/* The command. */
#include <unistd.h>

#include "base/file.h"
#include "cli/flags.h"
#include "cli/help.h"

static const struct verb *verb_or_fail(const char *word)
{
    struct strings names = {0};
    const struct verb *verb = verb_named(word);
    if (verb)
        return verb;
    for (verb = verbs; verb->name; verb++)
        strings_add(&names, verb->name);
    strings_add(&names, "help");
    strings_add(&names, "--version");
    cli_fail(EXIT_USAGE, "%s is no verb%s", word, help_suggest(word, &names, ""));
}

int main(int count, char **words)
{
    if (count < 2)
        cli_fail(EXIT_USAGE, "a verb is missing");
    if (!strcmp(words[1], "--help") || !strcmp(words[1], "-h") || !strcmp(words[1], "help"))
        help_show(count > 2 && strcmp(words[2], "help") != 0 ? verb_or_fail(words[2]) : NULL);
    if (strcmp(words[1], "--version") == 0)
        return !file_write_all(STDOUT_FILENO, PACKAGE_STRING "\n", sizeof PACKAGE_STRING);
    const struct verb *verb = verb_or_fail(words[1]);
    cli_verb = verb->name;
    const struct options options = flags_read(verb, count - 1, words + 1);
    return verb->run(&options);
}
