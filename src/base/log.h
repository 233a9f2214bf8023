/* What the library says for itself, on stderr. */
#pragma once

#include "base/keep.h"

enum log_level { LOG_QUIET, LOG_WARN, LOG_DEBUG };

/* Problems found before the level is known are held back until this is called. */
void log_start(enum log_level level);
/* Something that the user should mend. Only for the thread that does the start-up. */
void log_problem(const char *format, ...) PRINTF(1);
const struct strings *log_problems(void);
/* Forgets the problems and the level, for tests that start over. */
void log_reset(void);
/* A failure after start-up, from any thread. */
void log_warn(const char *format, ...) PRINTF(1);
void log_debug(const char *format, ...) PRINTF(1);
/* "oclmux: MESSAGE" and `tail` as one line, whatever the level. */
void log_line(const char *tail, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
