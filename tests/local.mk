# Tests and benchmarks run on an installed copy, in stage/.
tree = $(abs_builddir)/stage$(prefix)

stage: all
	$(AM_V_GEN)$(MAKE) -s install DESTDIR='$(abs_builddir)/stage' >stage.log 2>&1 || ! cat stage.log
	$(AM_V_at)$(MKDIR_P) tests && ln -sfn '$(tree)' tests/tree

# Mocks are plain shared objects, so they are built as programs, without libtool's wrappers.
FOR_MODULE = $(AM_CFLAGS) -fPIC
AS_MODULE = -Wc,-shared -Wl,-Bsymbolic
# Test programs get the staged library by run path, so LD_LIBRARY_PATH can swap it for a peer.
AS_CLIENT = -Wl,--enable-new-dtags -Wl,-rpath,$(abs_builddir)/stage$(libdir)
OPENCL = -L.libs -l:libOpenCL.so.1

check_PROGRAMS = tests/client tests/opener tests/saxpy tests/work \
	tests/mock.so tests/layer.so tests/legacy.so tests/faults.so tests/plugin.so

# Unit tests and the client's scenes are found by wildcard, which Automake's lists cannot hold.
found = $(patsubst $(srcdir)/%.c,%$2,$(wildcard $(srcdir)/$1))
SCENES = $(filter-out %/opener.found.o %/plugin.found.o,$(call found,tests/clients/*.c,.found.o))
UNITS = $(call found,tests/unit/*.c)
%.found.o: %.c | $(BUILT_SOURCES)
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(COMPILE) $(FOUND_CFLAGS) -MMD -MP -c -o $@ $<
-include $(wildcard tests/*/*.found.d tests/*/*/*.found.d)

# Check's macros use GNU C.
tests/unit/%.found.o: FOUND_CFLAGS = -Wno-pedantic
$(UNITS): %: %.found.o tests/unit/support/unit.found.o $(noinst_LTLIBRARIES)
	$(AM_V_CCLD)$(LINK) $(filter %.o,$^) liblayers.la libmodule.la $(oclmux_LDADD) $(CHECK_LIBS) $(LIBS)

# Each call keeps its own line, for the tests of call sites.
tests/clients/%.found.o: FOUND_CFLAGS = -g -fno-optimize-sibling-calls
tests_client_SOURCES = src/api/calls.c
tests_client_CFLAGS = $(AM_CFLAGS)
tests_client_LDFLAGS = $(AS_CLIENT)
tests_client_LDADD = $(SCENES) $(OPENCL)
tests_saxpy_SOURCES = docs/examples/saxpy.c
tests_saxpy_LDFLAGS = $(AS_CLIENT)
tests_saxpy_LDADD = $(OPENCL)
tests_work_SOURCES = tests/bench/work.c tests/clients/scene.c
tests_work_LDFLAGS = $(AS_CLIENT)
tests_work_LDADD = $(OPENCL)
tests_opener_SOURCES = tests/clients/opener.c
tests_plugin_so_SOURCES = tests/clients/plugin.c
tests_plugin_so_CFLAGS = $(FOR_MODULE)
tests_plugin_so_LDFLAGS = $(AS_MODULE) $(AS_CLIENT)
tests_plugin_so_LDADD = $(OPENCL)
EXTRA_tests_client_DEPENDENCIES = $(SCENES) libOpenCL.la Makefile
EXTRA_tests_saxpy_DEPENDENCIES = libOpenCL.la Makefile
EXTRA_tests_work_DEPENDENCIES = libOpenCL.la Makefile
EXTRA_tests_plugin_so_DEPENDENCIES = libOpenCL.la Makefile

tests_mock_so_SOURCES = tests/mock/answers.c tests/mock/calls.c tests/mock/driver.c src/api/calls.c
tests_mock_so_CFLAGS = $(FOR_MODULE)
tests_mock_so_LDFLAGS = $(AS_MODULE)
tests_layer_so_SOURCES = tests/mock/layer.c
tests_layer_so_CFLAGS = $(FOR_MODULE)
tests_layer_so_LDFLAGS = $(AS_MODULE)
tests_legacy_so_SOURCES = tests/mock/layer.c
tests_legacy_so_CFLAGS = $(FOR_MODULE) -DLEGACY
tests_legacy_so_LDFLAGS = $(AS_MODULE)
tests_faults_so_SOURCES = tests/mock/faults.c
tests_faults_so_CFLAGS = $(FOR_MODULE) -U_FORTIFY_SOURCE
tests_faults_so_LDFLAGS = $(AS_MODULE)

# TESTS names files and FILTER tests; tests/run has these and the other variables.
check-local: stage $(check_PROGRAMS) $(if $(TESTS),$(filter $(TESTS:%=tests/unit/%),$(UNITS)),$(UNITS))
	@$(srcdir)/tests/run tests $(TESTS)
# The count of tests is the last line.
AM_MAKEFLAGS = --no-print-directory

# PEERS='--khronos LIB --intercept LIB' names the peers; SECTIONS picks parts.
bench: stage tests/work tests/mock.so tests/layer.so
	$(srcdir)/tests/bench/run '$(tree)' tests $(PEERS) $(SECTIONS)

# Built apart, as it needs clang. SECONDS is for each of the TARGETS in tests/fuzz/run.
SECONDS = 30
FUZZED = tests/fuzz/binary.c tests/fuzz/capture.c tests/fuzz/text.c $(libcore_la_SOURCES) $(liblayers_la_SOURCES) \
	$(libdata_la_SOURCES) $(libanalyze_la_SOURCES)
fuzzer: $(FUZZED) $(BUILT_SOURCES)
	$(AM_V_CCLD)clang -std=c11 -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
		$(AM_CPPFLAGS) -I. $(CPPFLAGS) $(filter %.c,$^) $(INIH_LIBS) $(ZSTD_LIBS) -lm -o $@
fuzz: fuzzer
	$(srcdir)/tests/fuzz/run fuzzer $(SECONDS) $(TARGETS)

clean-local:
	rm -rf stage stage.log fuzzer fuzzer.corpus tests/tree $(UNITS)
	rm -f tests/*/*.found.[od] tests/*/*/*.found.[od]

EXTRA_DIST += $(wildcard $(addprefix $(srcdir)/tests/,*/*.[ch] */*/*.[ch])) \
	tests/run tests/system tests/bench/run tests/data tests/fuzz

.PHONY: stage bench fuzz
