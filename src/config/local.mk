libcore_la_SOURCES += \
	src/config/config.c \
	src/config/environment.c \
	src/config/inifile.c \
	src/config/sections.c \
	src/config/settings.c
