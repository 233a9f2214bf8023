#include "base/log.h"

#include <errno.h>

#include "base/file.h"
#include "base/stderr.h"

/* A binary file mistaken for an ini must not flood the program's stderr. */
enum { PROBLEMS_SHOWN = 20 };

static const char advice[] = " (see `oclmux doctor`)";
static enum log_level level;
static struct strings problems;

void log_line(const char *tail, const char *format, va_list args)
{
    int error = errno;
    TEXT(message);
    TEXT(line);
    text_vformat(&message, format, args);
    TEXT_LITERAL(&line, "oclmux: ");
    text_plain(&line, text_get(&message));
    text_format(&line, "%s\n", tail);
    file_write_harmlessly(stderr_fd(), line.data, line.size);
    errno = error;
}

static void PRINTF(1) say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    log_line(advice, format, args);
    va_end(args);
}

static void show_problem(size_t index)
{
    if (level >= LOG_WARN && index <= PROBLEMS_SHOWN)
        say("%s", index < PROBLEMS_SHOWN ? problems.item[index] : "there are more problems");
}

void log_start(enum log_level chosen)
{
    level = chosen;
    for (size_t i = 0; i < problems.count; i++)
        show_problem(i);
}

void log_problem(const char *format, ...)
{
    TEXT(message);
    va_list args;
    va_start(args, format);
    text_vformat(&message, format, args);
    va_end(args);
    size_t index = problems.count;
    strings_add(&problems, keep_text(&message));
    if (index < problems.count)
        show_problem(index);
}

const struct strings *log_problems(void)
{
    return &problems;
}

void log_reset(void)
{
    level = LOG_QUIET;
    problems = (struct strings){0};
}

void log_warn(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (level >= LOG_WARN)
        log_line("", format, args);
    va_end(args);
}

void log_debug(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (level >= LOG_DEBUG)
        log_line("", format, args);
    va_end(args);
}
