# The layers, from the driver outwards. One file of each defines `const struct layer NAME_layer`.
LAYERS = \
	src/layers/lookups.c src/layers/entries.c \
	src/layers/timing/timing.c src/layers/timing/held.c src/layers/timing/profiling.c \
	src/layers/module.c \
	src/layers/callbacks.c \
	src/layers/facts.c src/layers/queries.c \
	src/layers/inject.c \
	src/layers/record/record.c src/layers/record/callers.c src/layers/record/track.c \
	src/layers/text/text.c src/layers/text/output.c src/layers/text/turn.c \
	src/layers/module_outside.c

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
	$(LIST_LAYERS)
LIST_LAYERS = $(AM_V_GEN)sed -n 's/^const struct layer \([a-z_]*_layer\) = .*/LAYER(\1)/p' $(filter %.c,$^) >$@

# The same for the layers of the module, which all lie at the place of module.c.
MODULE_LAYERS = \
	src/layers/module/patience.c \
	src/layers/guards/guards.c src/layers/guards/buffers.c src/layers/guards/contexts.c \
	src/layers/guards/guarded.c src/layers/guards/looks.c src/layers/guards/posts.c \
	src/layers/guards/buffer.c src/layers/guards/hosted.c src/layers/guards/inner.c \
	src/layers/guards/shared.c src/layers/guards/suspects.c \
	src/layers/capture/books.c src/layers/capture/allocations.c \
	src/layers/capture/capture.c src/layers/capture/deferred.c src/layers/capture/digests.c \
	src/layers/capture/file.c src/layers/capture/includes.c src/layers/capture/kernels.c \
	src/layers/capture/memories.c src/layers/capture/places.c src/layers/capture/plans.c \
	src/layers/capture/programs.c src/layers/capture/proxies.c src/layers/capture/queues.c \
	src/layers/capture/novelty.c src/layers/capture/regions.c \
	src/layers/capture/scribe.c src/layers/capture/snapshot.c src/layers/capture/store.c src/layers/capture/write.c \
	src/layers/overrides/serial.c \
	src/layers/overrides/fill.c \
	src/layers/overrides/sources.c \
	src/layers/overrides/options.c \
	src/layers/lent/host_pointers.c src/layers/lent/sources.c src/layers/lent/lent.c

libmodule_la_SOURCES += $(MODULE_LAYERS) \
	src/layers/module/baton.c \
	src/layers/module/command.c \
	src/layers/module/host.c \
	src/layers/scripts/python.c \
	src/layers/scripts/scripts.c

BUILT_SOURCES += module-layers.inc
module-layers.inc: $(MODULE_LAYERS) src/layers/local.mk
	$(LIST_LAYERS)
