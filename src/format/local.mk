libcore_la_SOURCES += \
	src/format/describe.c \
	src/format/faults.c \
	src/format/objects.c \
	src/format/outfile.c \
	src/format/relay.c \
	src/format/render.c \
	src/format/render_value.c \
	src/format/scalars.c \
	src/format/selection.c \
	src/format/stream.c \
	src/format/ticks.c \
	src/format/writer.c

# Captured data, which the library proper never touches.
libdata_la_SOURCES += \
	src/base/build_options.c \
	src/format/captured.c \
	src/format/digest.c \
	src/format/digest_avx2.c \
	src/format/launch_list.c
