AC_INIT([oclmux], m4_esyscmd_s([sed -n 's/^#define OCLMUX_VERSION "\(.*\)"/\1/p' include/oclmux.h]))
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CONFIG_HEADERS([build-config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability -Wno-gnu tar-ustar])
AM_SILENT_RULES([yes])
AC_PROG_CC
AC_PROG_CPP
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
LT_INIT([disable-static])

AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])

AC_CHECK_DECL([CL_INVALID_SEMAPHORE_KHR], [],
  [AC_MSG_ERROR([the Khronos OpenCL headers, 2023 or newer, are missing (opencl-c-headers)])],
  [[#define CL_ENABLE_BETA_EXTENSIONS
    #define CL_TARGET_OPENCL_VERSION 300
    #include <CL/cl_ext.h>]])

dnl Linked statically, so that the library needs only glibc and shares no parser state with its host.
AC_CHECK_HEADER([ini.h], [], [AC_MSG_ERROR([inih is missing (libinih-dev)])])
AC_CHECK_LIB([:libinih.a], [ini_parse_stream], [INIH_LIBS=-l:libinih.a],
  [AC_MSG_ERROR([inih's static library, libinih.a, is missing (libinih-dev)])])
AC_SUBST([INIH_LIBS])

dnl For captured data. xxHash is compiled from its header, and zstd is linked statically.
AC_CHECK_DECL([XXH3_128bits], [],
  [AC_MSG_ERROR([xxHash 0.8 or newer is missing (libxxhash-dev)])], [[#include <xxhash.h>]])
AC_CHECK_HEADER([zstd.h], [], [AC_MSG_ERROR([zstd is missing (libzstd-dev)])])
AC_CHECK_LIB([:libzstd.a], [ZSTD_compressCCtx], [ZSTD_LIBS=-l:libzstd.a],
  [AC_MSG_ERROR([zstd's static library, libzstd.a, is missing (libzstd-dev)])])
AC_SUBST([ZSTD_LIBS])

dnl Optional. Only its header is needed: the command opens libdw when it has call sites to name.
AC_CHECK_HEADERS([elfutils/libdwfl.h])

dnl Only `make check` needs Check, so a build needs neither it nor pkg-config.
AC_ARG_VAR([CHECK_LIBS], [linker flags for Check])
: "${CHECK_LIBS=$(pkg-config --libs check 2>/dev/null || echo -lcheck)}"

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
