liblayers_la_SOURCES += \
	src/layers/capture.c \
	src/layers/extensions.c \
	src/layers/facts.c \
	src/layers/hooks.c \
	src/layers/inject.c \
	src/layers/lookups.c \
	src/layers/output.c \
	src/layers/profiling.c \
	src/layers/queues.c \
	src/layers/textlog.c \
	src/layers/timing.c \
	src/layers/tracer.c \
	src/layers/wrappers.c
