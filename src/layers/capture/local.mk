libmemory_la_SOURCES += \
	src/layers/capture/file.c \
	src/layers/capture/store.c \
	src/layers/capture/write.c
