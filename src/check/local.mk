libanalyze_la_SOURCES += \
	src/check/accesses.c \
	src/check/blanks.c \
	src/check/builds.c \
	src/check/byte_ranges.c \
	src/check/check.c \
	src/check/checker.c \
	src/check/coverage.c \
	src/check/endings.c \
	src/check/errors.c \
	src/check/expression.c \
	src/check/findings.c \
	src/check/hazards.c \
	src/check/launch_keys.c \
	src/check/leaks.c \
	src/check/lent_memory.c \
	src/check/lifetimes.c \
	src/check/operands.c \
	src/check/output.c \
	src/check/progress.c \
	src/check/races.c \
	src/check/rules.c \
	src/check/source_lines.c \
	src/check/suppression.c \
	src/check/suspects.c \
	src/check/trespasses.c
