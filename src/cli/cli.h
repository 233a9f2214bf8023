/* What the verbs share. */
#pragma once

#include "base/json.h"
#include "base/keep.h"

enum { EXIT_USAGE = 2 };

struct options {
    bool json, full, sites, bare, all, races, calls_only, one_rank, has_tolerance;
    const char *calls, *output, *launches, *object, *range, *against, *against_options;
    const char *folder; /* that compare was given in place of a command */
    double tolerance;
    uint64_t hang_ns, from_ns, to_ns, run, rank, pid;
    struct strings suppressions;
    char **operands; /* ends with NULL */
};

int verb_list(const struct options *options);
int verb_doctor(const struct options *options);
int verb_run(const struct options *options);
int verb_trace(const struct options *options);
int verb_record(const struct options *options);
int verb_show(const struct options *options);
int verb_report(const struct options *options);
int verb_export(const struct options *options);
int verb_check(const struct options *options);
int verb_compare(const struct options *options);
int verb_extract(const struct options *options);

/* The one that is running, or NULL. */
extern const char *cli_verb;

/* One line on stderr. */
void cli_say(const char *format, ...) PRINTF(1);
_Noreturn void cli_fail(int status, const char *format, ...) PRINTF(2);
/* The real path of the libOpenCL.so.1 that belongs to this command. */
const char *cli_library(void);
bool cli_colour(int fd);

/* Adds a line in which no argument can act on a terminal. */
void cli_line(struct text *out, const char *format, ...) PRINTF(2);
const char *cli_size(uint64_t bytes);
const char *cli_duration(uint64_t ns);

/* Buffered output. A failure to write ends the command. */
struct sink {
    struct text text;
    int fd;
    const char *name;
};
/* With a NULL path, `fd` is used. */
struct sink sink_open(const char *path, int fd);
void sink_flush(struct sink *sink);
void sink_close(struct sink *sink);

static inline void sink_drain(struct sink *sink)
{
    if (UNLIKELY(sink->text.size >= 1 << 17))
        sink_flush(sink);
}
