libanalyze_la_SOURCES += \
	src/check/arguments.c \
	src/check/builds.c \
	src/check/check.c \
	src/check/errors.c \
	src/check/expression.c \
	src/check/findings.c \
	src/check/lifetimes.c \
	src/check/operands.c \
	src/check/races.c
