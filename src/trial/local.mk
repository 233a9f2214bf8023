libcore_la_SOURCES += \
	src/trial/attempt.c \
	src/trial/client.c \
	src/trial/killers.c \
	src/trial/marks.c \
	src/trial/memo.c \
	src/trial/plan.c \
	src/trial/program.c \
	src/trial/request.c \
	src/trial/retrial.c \
	src/trial/state.c \
	src/trial/trial.c

libanalyze_la_SOURCES += src/trial/tool.c

private_PROGRAMS = probe
probe_SOURCES = src/trial/helper.c src/trial/search.c src/trial/stay.c
probe_LDADD = $(CORE)
