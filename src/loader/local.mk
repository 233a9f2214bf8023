libcore_la_SOURCES += \
	src/loader/clean.c \
	src/loader/devices.c \
	src/loader/enumerate.c \
	src/loader/layers.c \
	src/loader/load.c \
	src/loader/loader.c \
	src/loader/lookup.c \
	src/loader/memo.c \
	src/loader/open.c \
	src/loader/own.c \
	src/loader/plan.c \
	src/loader/platforms.c \
	src/loader/route.c \
	src/loader/select.c \
	src/loader/trial.c
