libanalyze_la_SOURCES += \
	src/replay/clashes.c \
	src/replay/comparison.c \
	src/replay/difference.c \
	src/replay/guarded.c \
	src/replay/inquiry.c \
	src/replay/inspection.c \
	src/replay/judge.c \
	src/replay/main_text.c \
	src/replay/memory.c \
	src/replay/message.c \
	src/replay/npy.c \
	src/replay/nudge.c \
	src/replay/options.c \
	src/replay/outside.c \
	src/replay/replay.c \
	src/replay/reproducer.c \
	src/replay/shape.c \
	src/replay/tolerance.c \
	src/replay/unwritten.c \
	src/replay/view.c \
	src/replay/worker.c \
	src/replay/written.c

BUILT_SOURCES += helpers.inc
helpers.inc: src/replay/template/helpers.h
	$(AM_V_GEN)<$< $(AS_BYTES) >$@
