libanalyze_la_SOURCES += \
	src/model/allocations.c \
	src/model/arguments.c \
	src/model/backlog.c \
	src/model/commands.c \
	src/model/debuginfo.c \
	src/model/declarations.c \
	src/model/demangle.c \
	src/model/loop.c \
	src/model/mappings.c \
	src/model/model.c \
	src/model/object.c \
	src/model/order.c \
	src/model/ranges.c \
	src/model/results.c \
	src/model/site.c \
	src/model/spans.c \
	src/model/transfers.c \
	src/model/unfinished.c \
	src/model/unseen.c \
	src/model/update.c
