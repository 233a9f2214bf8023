libanalyze_la_SOURCES += \
	src/analyze/arguments.c \
	src/analyze/builds.c \
	src/analyze/check.c \
	src/analyze/commands.c \
	src/analyze/errors.c \
	src/analyze/expression.c \
	src/analyze/findings.c \
	src/analyze/histogram.c \
	src/analyze/lifetimes.c \
	src/analyze/listing.c \
	src/analyze/model.c \
	src/analyze/operands.c \
	src/analyze/races.c \
	src/analyze/site.c \
	src/analyze/timeline.c \
	src/analyze/totals.c \
	src/analyze/unfinished.c
