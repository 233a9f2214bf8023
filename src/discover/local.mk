libcore_la_SOURCES += \
	src/discover/add.c \
	src/discover/candidate.c \
	src/discover/choose.c \
	src/discover/discover.c \
	src/discover/pointer.c \
	src/discover/resolve.c
