libcore_la_SOURCES += \
	src/api/calls.c \
	src/api/constants.c \
	src/api/declaration.c
