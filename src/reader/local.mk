libanalyze_la_SOURCES += \
	src/reader/capture_blocks.c \
	src/reader/capture_decode.c \
	src/reader/captures.c \
	src/reader/chunks.c \
	src/reader/header.c \
	src/reader/process.c \
	src/reader/reader.c \
	src/reader/recording.c \
	src/reader/runs.c \
	src/reader/schema.c \
	src/reader/shelf.c \
	src/reader/stack.c
