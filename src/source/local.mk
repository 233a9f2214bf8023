libanalyze_la_SOURCES += \
	src/source/arithmetic.c \
	src/source/casts.c \
	src/source/declaration.c \
	src/source/element.c \
	src/source/macro.c \
	src/source/outline.c \
	src/source/preprocess.c \
	src/source/token.c
