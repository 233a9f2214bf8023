libcore_la_SOURCES += \
	src/base/file.c \
	src/base/floats.c \
	src/base/heap.c \
	src/base/image.c \
	src/base/intern.c \
	src/base/json.c \
	src/base/keep.c \
	src/base/lines.c \
	src/base/linker.c \
	src/base/lock.c \
	src/base/log.c \
	src/base/map.c \
	src/base/pattern.c \
	src/base/process.c \
	src/base/sandbox.c \
	src/base/status.c \
	src/base/stderr.c \
	src/base/text.c \
	src/base/unseen.c
