libanalyze_la_SOURCES += \
	src/reader/chunks.c \
	src/reader/reader.c \
	src/reader/recording.c \
	src/reader/runs.c \
	src/reader/schema.c
