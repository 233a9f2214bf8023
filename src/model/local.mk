libanalyze_la_SOURCES += \
	src/model/commands.c \
	src/model/model.c \
	src/model/site.c \
	src/model/unfinished.c
