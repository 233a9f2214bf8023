libcore_la_SOURCES += \
	src/loader/arrange.c \
	src/loader/clean.c \
	src/loader/devices.c \
	src/loader/driver.c \
	src/loader/enumerate.c \
	src/loader/load.c \
	src/loader/loader.c \
	src/loader/lookup.c \
	src/loader/open.c \
	src/loader/own.c \
	src/loader/pci.c \
	src/loader/platform.c \
	src/loader/route.c \
	src/loader/routers.c \
	src/loader/select.c \
	src/loader/shown.c \
	src/loader/user_layers.c
