/* Small macros and the clock. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#define UNUSED __attribute__((unused))
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define EXPORT __attribute__((visibility("default")))

#define HIDDEN __attribute__((visibility("hidden")))

/* errno belongs to the program and the driver: this puts it back at the end of the scope. */
#define KEEP_ERRNO __attribute__((cleanup(restore_errno))) UNUSED const int saved_errno = errno
static inline void restore_errno(const int *saved)
{
    errno = *saved;
}

/* Static TLS is scarce once a library is opened by dlopen, and AMD's driver needs some too:
 * keep such variables to a word each. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

#define MILLISECOND UINT64_C(1000000)
#define SECOND UINT64_C(1000000000)

static inline uint64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

static inline uint64_t now_ns(void)
{
    return clock_ns(CLOCK_MONOTONIC);
}

static inline struct timespec timespec_of(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / SECOND), (long)(ns % SECOND)};
}

static inline void sleep_ns(uint64_t ns)
{
    struct timespec time = timespec_of(ns);
    nanosleep(&time, NULL);
}
