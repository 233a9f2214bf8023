#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "base/must.h"
#include "config/environment.h"

const char *cli_verb;

void cli_say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    log_line("", format, args);
    va_end(args);
}

void cli_fail(int status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    log_line(status == EXIT_USAGE ? keep_format(" (see `oclmux help%s%s`)", cli_verb ? " " : "",
                                                cli_verb ? cli_verb : "")
                                  : "",
             format, args);
    va_end(args);
    exit(status);
}

const char *cli_library(void)
{
    const char *folder = path_beside(path_real("/proc/self/exe"), BINDIR_TO_LIBDIR);
    const char *library = path_join(folder, "libOpenCL.so.1");
    if (!file_exists(library))
        cli_fail(EXIT_FAILURE,
                 "%s is missing: run the command from the tree that `make install` made", library);
    return path_real(library);
}

bool cli_colour(int fd)
{
    return isatty(fd) && !env_get("NO_COLOR");
}

void cli_line(struct text *out, const char *format, ...)
{
    TEXT(line);
    va_list args;
    va_start(args, format);
    text_vformat(&line, format, args);
    va_end(args);
    text_plain(out, text_get(&line));
    text_char(out, '\n');
}

const char *cli_size(uint64_t bytes)
{
    TEXT(text);
    text_size(&text, bytes);
    return keep_text(&text);
}

const char *cli_duration(uint64_t ns)
{
    TEXT(text);
    text_duration(&text, ns);
    return keep_text(&text);
}

struct sink sink_open(const char *path, int fd)
{
    if (!path || strcmp(path, "-") == 0)
        return (struct sink){.fd = path ? STDOUT_FILENO : fd, .name = "the output"};
    if ((fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)) < 0)
        cli_fail(EXIT_FAILURE, "cannot write %s: %s", path, strerror(errno));
    return (struct sink){.fd = fd, .name = path};
}

void sink_flush(struct sink *sink)
{
    must(!sink->text.failed);
    if (!file_write_all(sink->fd, sink->text.data, sink->text.size))
        cli_fail(EXIT_FAILURE, "cannot write %s: %s", sink->name, strerror(errno));
    sink->text.size = 0;
}

void sink_close(struct sink *sink)
{
    sink_flush(sink);
    text_free(&sink->text);
    if (sink->fd > STDERR_FILENO && close(sink->fd) != 0)
        cli_fail(EXIT_FAILURE, "cannot write %s: %s", sink->name, strerror(errno));
}
