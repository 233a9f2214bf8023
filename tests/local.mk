# Tests and benchmarks run on an installed copy, in stage/.
tree = $(abs_builddir)/stage$(prefix)

stage: all
	$(AM_V_GEN)$(MAKE) -s install LIBTOOLFLAGS=--no-warnings DESTDIR='$(abs_builddir)/stage' >/dev/null

# Mocks are plain shared objects, so they are built as programs, without libtool's wrappers.
# Test programs get the staged library by run path; LD_LIBRARY_PATH swaps it for a peer.
CLIENT = -Wl,--enable-new-dtags -Wl,-rpath,$(abs_builddir)/stage$(libdir)
OPENCL = -L.libs -l:libOpenCL.so.1

check_PROGRAMS = tests/mock.so tests/layer.so tests/legacy.so tests/faults.so tests/work
tests_mock_so_SOURCES = tests/mock/answers.c tests/mock/calls.c tests/mock/driver.c src/api/calls.c
tests_mock_so_CFLAGS = $(AM_CFLAGS) -fPIC
tests_mock_so_LDFLAGS = -Wc,-shared -Wl,-Bsymbolic
tests_layer_so_SOURCES = tests/mock/layer.c
tests_layer_so_CFLAGS = $(tests_mock_so_CFLAGS)
tests_layer_so_LDFLAGS = $(tests_mock_so_LDFLAGS)
tests_legacy_so_SOURCES = tests/mock/layer.c
tests_legacy_so_CFLAGS = $(tests_mock_so_CFLAGS) -DLEGACY
tests_legacy_so_LDFLAGS = $(tests_mock_so_LDFLAGS)
tests_faults_so_SOURCES = tests/mock/faults.c
tests_faults_so_CFLAGS = $(tests_mock_so_CFLAGS)
tests_faults_so_LDFLAGS = $(tests_mock_so_LDFLAGS)
tests_work_SOURCES = tests/bench/work.c tests/clients/scene.c
tests_work_LDFLAGS = $(CLIENT)
tests_work_LDADD = $(OPENCL)
EXTRA_tests_work_DEPENDENCIES = libOpenCL.la

# PEERS='--khronos LIB --intercept LIB' names the peers; SECTIONS picks parts.
bench: stage tests/work tests/mock.so tests/layer.so
	$(srcdir)/tests/bench/run '$(tree)' tests $(PEERS) $(SECTIONS)

.PHONY: stage bench
