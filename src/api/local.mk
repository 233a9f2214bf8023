libcore_la_SOURCES += \
	src/api/calls.c \
	src/api/constants.c
