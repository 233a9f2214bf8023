# The layers, from the driver outwards. One file of each defines `const struct layer NAME_layer`.
LAYERS = \
	src/layers/lookups.c src/layers/entries.c \
	src/layers/timing/timing.c src/layers/timing/held.c src/layers/timing/profiling.c \
	src/layers/callbacks.c \
	src/layers/facts.c src/layers/queries.c \
	src/layers/inject.c \
	src/layers/record/record.c src/layers/record/callers.c src/layers/record/track.c \
	src/layers/text/text.c src/layers/text/output.c src/layers/text/turn.c

liblayers_la_SOURCES += $(LAYERS) \
	src/layers/bottom.c \
	src/layers/builtin.c \
	src/layers/chain.c \
	src/layers/generic.c \
	src/layers/observe.c \
	src/layers/pages.c \
	src/layers/registry.c \
	src/layers/watch.c
# The recorder walks up through the layers' frames to the program's.
liblayers_la_CFLAGS = $(AM_CFLAGS) -fno-omit-frame-pointer

BUILT_SOURCES += layers.inc
layers.inc: $(LAYERS) src/layers/local.mk
	$(AM_V_GEN)sed -n 's/^const struct layer \([a-z_]*_layer\) = .*/LAYER(\1)/p' $(filter %.c,$^) >$@
