ACLOCAL_AMFLAGS = -I build-aux/m4

# The installed tree finds its own parts by relative paths, so that it can be moved.
relative = $(shell realpath -ms --relative-to='$1' '$2')
privatedir = $(libdir)/oclmux

AM_CPPFLAGS = -include build-config.h -I$(srcdir)/src -I$(srcdir)/include \
	-DLIBDIR_TO_SYSCONFDIR='"$(call relative,$(libdir),$(sysconfdir))"' \
	-DBINDIR_TO_LIBDIR='"$(call relative,$(bindir),$(libdir))"'
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wno-format-nonliteral -Wundef -Wvla -Wwrite-strings \
	-Wno-missing-field-initializers
# The library has some 2,000 tiny functions, so only the exports are aligned.
AM_CFLAGS = -std=c11 -fvisibility=hidden -falign-functions=1 -ffunction-sections -fdata-sections $(WARNINGS)
# What runs once, or waits for the kernel or a driver anyway, is compiled for size.
COLD = src/config/% src/discover/% src/loader/% src/trial/% src/base/% src/api/declaration.% src/format/outfile.% \
	src/format/describe.% src/format/faults.% src/format/relay.% src/format/selection.% src/format/writer.% \
	src/layers/liblayers_la-% src/layers/text/% \
	src/layers/record/%-callers.lo src/layers/record/%-track.lo src/layers/timing/%-profiling.lo \
	src/layers/timing/%-held.lo \
	src/lib/start.% src/api/constants.% src/format/ticks.% src/format/scalars.% src/format/launch_list.%
WARM = src/loader/route% src/base/text.% src/base/map.% src/base/heap.% src/base/json.% \
	src/layers/liblayers_la-generic.%
FOR_SIZE = $(if $(filter $(COLD),$(filter-out $(WARM),$@)),-Os)
CFLAGS = $(subst -O2,-O2 $(FOR_SIZE),@CFLAGS@)
AM_LDFLAGS = -Wl,--gc-sections

noinst_LTLIBRARIES = libcore.la liblayers.la libdata.la libmodule.la libanalyze.la
CORE = libcore.la $(INIH_LIBS)
libcore_la_SOURCES =
liblayers_la_SOURCES =
libdata_la_SOURCES =
libmodule_la_SOURCES =
libanalyze_la_SOURCES =
oclmux_SOURCES =
BUILT_SOURCES = catalogue.inc

# Each folder lists its own sources.
include src/base/local.mk
include src/api/local.mk
include src/config/local.mk
include src/discover/local.mk
include src/loader/local.mk
include src/trial/local.mk
include src/format/local.mk
include src/layers/local.mk
include src/reader/local.mk
include src/model/local.mk
include src/check/local.mk
include src/report/local.mk
include src/source/local.mk
include src/replay/local.mk
include src/worker/local.mk
include src/cli/local.mk

lib_LTLIBRARIES = libOpenCL.la
libOpenCL_la_SOURCES = src/lib/exports.c src/lib/start.c
libOpenCL_la_LIBADD = liblayers.la $(CORE)
EXTRA_libOpenCL_la_DEPENDENCIES = exports.map
# nodelete: drivers keep pointers into the library. The run path is explained in start.c; it is
# padded because valgrind 3.19 reports glibc's wide read of a shorter one.
libOpenCL_la_LDFLAGS = $(AM_LDFLAGS) -version-info 1 -Wl,--version-script=exports.map \
	-Wl,-Bsymbolic-functions -Wl,-z,nodelete -Wl,-z,now \
	-Wl,--disable-new-dtags -Wl,-rpath,'$$ORIGIN/./oclmux/'

bin_PROGRAMS = oclmux
oclmux_LDADD = libanalyze.la libdata.la $(CORE) $(ZSTD_LIBS) -lm

private_LTLIBRARIES = layers.la standard-layer.la
layers_la_SOURCES = src/layers/module/entry.c
layers_la_LIBADD = libmodule.la liblayers.la libdata.la $(CORE) $(ZSTD_LIBS)
layers_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -Wl,--exclude-libs,ALL -Wl,-z,nodelete

standard_layer_la_SOURCES = src/lib/standard_layer.c $(layers_la_SOURCES)
standard_layer_la_LIBADD = $(layers_la_LIBADD)
standard_layer_la_LDFLAGS = $(layers_la_LDFLAGS)

# Not built with the user's flags: it needs its tail call, and goes into programs of any kind.
private_DATA = liboclmux-redirect.so
liboclmux-redirect.so: src/lib/redirect.c
	$(AM_V_CCLD)$(CC) $(AM_CPPFLAGS) -I. $(CPPFLAGS) $(AM_CFLAGS) -O2 -fPIC -shared -o $@ $< $(LIBS)

AS_BYTES = od -An -v -td1 | sed 's/[0-9][0-9]*/&,/g'
catalogue.inc: conf/drivers.ini
	$(AM_V_GEN)grep -v '^#' $< | $(AS_BYTES) >$@
exports.map: src/api/calls.def src/lib/versions.awk
	$(AM_V_GEN)$(CPP) -P -x c '-DCALL(name,version,...)=version name' '-DGAP(name)=' $< | \
		$(AWK) -f $(srcdir)/src/lib/versions.awk >$@

include_HEADERS = include/oclmux.h
dist_man_MANS = docs/man/oclmux.1 docs/man/oclmux.ini.5 docs/man/oclmux.7
dist_doc_DATA = README.md NEWS
# With all that they link to, at the same places as here.
nobase_dist_doc_DATA = docs/architecture.md docs/clusters.md docs/comparing.md docs/debugging.md \
	docs/drivers.md docs/format.md docs/overrides.md docs/performance.md docs/profiling.md \
	docs/settings.md docs/tracing.md docs/timeline.png docs/examples/ranks.c docs/examples/saxpy.c \
	docs/examples/sum.c conf/drivers.ini conf/oclmux.ini
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = OpenCL.pc oclmux.pc
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = conf/bash/oclmux
moduledir = $(datadir)/modulefiles/oclmux
module_DATA = module/$(VERSION)

# Fills in a template's version, $2, and its folders, relative to $1, where it is installed.
fill = sed -e 's|@NAME[@]|$(basename $@)|' -e 's|@VERSION[@]|$2|' \
	$(foreach dir,prefix bindir libdir includedir mandir, \
	-e 's|@$(dir)[@]|$(call relative,$1,$($(dir)))|')
# Programs ask OpenCL.pc for the version of OpenCL.
OpenCL.pc oclmux.pc: conf/oclmux.pc.in Makefile
	$(AM_V_GEN)$(call fill,$(pkgconfigdir),$(if $(filter OpenCL.pc,$@),3.1,$(VERSION))) $< >$@
module/$(VERSION): conf/modulefile.in Makefile
	$(AM_V_GEN)$(MKDIR_P) module && $(call fill,$(moduledir),$(VERSION)) $< >$@

# SYSROOT holds the oldest glibc to support; without it, micromamba fetches that of 2.28.
binary-dist: dist
	$(srcdir)/scripts/binary-dist '$(distdir)' '$(SYSROOT)'
.PHONY: binary-dist

install-data-hook:
	rm -f '$(DESTDIR)$(libdir)/libOpenCL.la' '$(DESTDIR)$(privatedir)'/*.la
	ln -sf ../libOpenCL.so.1 '$(DESTDIR)$(privatedir)/libOpenCL.so'
	ln -sf ../libOpenCL.so.1 '$(DESTDIR)$(privatedir)/liboclmux.so'
	$(MKDIR_P) '$(DESTDIR)$(sysconfdir)/oclmux'
	test -e '$(DESTDIR)$(sysconfdir)/oclmux/oclmux.ini' || \
		$(INSTALL_DATA) $(srcdir)/conf/oclmux.ini '$(DESTDIR)$(sysconfdir)/oclmux'

uninstall-hook:
	rm -f '$(DESTDIR)$(libdir)'/libOpenCL.so* '$(DESTDIR)$(privatedir)'/*.so
	if cmp -s $(srcdir)/conf/oclmux.ini '$(DESTDIR)$(sysconfdir)/oclmux/oclmux.ini'; then \
		rm '$(DESTDIR)$(sysconfdir)/oclmux/oclmux.ini'; fi

EXTRA_DIST = $(wildcard $(srcdir)/src/*/*.h $(srcdir)/src/*/*/*.h $(srcdir)/src/*/*.def) src/lib/redirect.c \
	src/lib/versions.awk conf scripts setup README
CLEANFILES = $(private_DATA) $(BUILT_SOURCES) exports.map $(pkgconfig_DATA) $(module_DATA)

include tests/local.mk
