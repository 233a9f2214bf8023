#include "config/inifile.h"

#include <ini.h>

#include "base/lines.h"
#include "base/log.h"

/* inih's limits are fixed in most builds and process-wide in the rest. So it is shown as much of
 * each line as it has room for, and values and section names are taken from the whole line. */
struct parser {
    struct lines lines;
    const char *line;  /* until inih has understood it */
    const char *shown; /* inih's copy */
    struct ini_entry entry;
    ini_visitor *visit;
    struct ini_source *source;
};

static void begin_section(struct parser *parser, char *line)
{
    char *end = strrchr(line, ']');
    if (end && !end[1])
        *end = '\0';
    else
        log_problem("%s:%u: a section's name must end with ]", parser->entry.file,
                    parser->entry.line);
    parser->entry.section = text_trim(line + 1);
    parser->entry.key = NULL;
    parser->visit(parser->source, &parser->entry);
}

static char *show_line(char *buffer, int room, void *argument)
{
    struct parser *parser = argument;
    if (parser->line)
        log_problem("%s:%u: expected KEY = VALUE or [SECTION], not \"%.60s\"", parser->entry.file,
                    parser->entry.line, parser->line);
    char *line;
    while ((line = lines_next(&parser->lines))) {
        parser->entry.line = parser->lines.number;
        if (*line != '[')
            break;
        begin_section(parser, line);
    }
    parser->line = line;
    parser->shown = buffer;
    if (line)
        snprintf(buffer, (size_t)room, "%.*s\n", room - 4, line);
    return line ? buffer : NULL;
}

static int take_pair(void *argument, const char *section UNUSED, const char *key, const char *value)
{
    struct parser *parser = argument;
    if (!value || !parser->line)
        return 1;
    const char *whole =
        parser->line + SMALLER((size_t)(value - parser->shown), strlen(parser->line));
    parser->entry.key = key;
    parser->entry.value = lines_unquote(whole + strspn(whole, " \t"));
    parser->line = NULL;
    parser->visit(parser->source, &parser->entry);
    return 1;
}

void inifile_parse(const char *file, struct text *text, ini_visitor *visit,
                   struct ini_source *source)
{
    struct parser parser = {
        .lines = lines_of(text),
        .entry = {.file = file, .section = ""},
        .visit = visit,
        .source = source,
    };
    ini_parse_stream(show_line, &parser, take_pair, &parser);
}
