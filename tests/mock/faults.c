/* Preloaded, makes the FAULT_AT-th allocation or file operation of libOpenCL fail, and creates the
 * file "faulted" when it has. With FAULT_NFS, every file system is NFS. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "api/cl.h"
#include "base/common.h"

/* glibc's own names, as dlsym would allocate. */
void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *old, size_t size) __asm__("__libc_realloc");

static bool fails(const void *caller, int error)
{
    static atomic_long count;
    Dl_info info;
    const char *at = getenv("FAULT_AT");
    if (!at || getenv("OCLMUX_IN_TRIAL") || !dladdr(caller, &info) ||
        !strstr(info.dli_fname, "libOpenCL") || ++count != strtol(at, NULL, 10))
        return false;
    syscall(SYS_close, syscall(SYS_openat, AT_FDCWD, "faulted", O_WRONLY | O_CREAT, 0600));
    errno = error;
    return true;
}

#define FAILS(error) fails(__builtin_return_address(0), error)
#define NEXT(name) API_FUNCTION(__typeof__(&(name)), dlsym(RTLD_NEXT, #name))
#define MAY_FAIL(type, name, failure, parameters, ...) \
    EXPORT type name parameters \
    { \
        return FAILS(EIO) ? (failure) : NEXT(name)(__VA_ARGS__); \
    }

EXPORT void *malloc(size_t size)
{
    return FAILS(ENOMEM) ? NULL : real_malloc(size);
}

EXPORT void *calloc(size_t count, size_t size)
{
    return FAILS(ENOMEM) ? NULL : real_calloc(count, size);
}

EXPORT void *realloc(void *old, size_t size)
{
    return FAILS(ENOMEM) ? NULL : real_realloc(old, size);
}

EXPORT int open(const char *path, int flags, ...)
{
    va_list args;
    va_start(args, flags);
    mode_t mode = flags & O_CREAT ? va_arg(args, mode_t) : 0;
    va_end(args);
    return FAILS(EMFILE) ? -1 : openat(AT_FDCWD, path, flags, mode);
}

MAY_FAIL(void *, reallocarray, NULL, (void *old, size_t count, size_t size), old, count, size)
MAY_FAIL(char *, strndup, NULL, (const char *text, size_t size), text, size)
MAY_FAIL(DIR *, opendir, NULL, (const char *path), path)
MAY_FAIL(char *, realpath, NULL, (const char *path, char *into), path, into)
MAY_FAIL(ssize_t, read, -1, (int fd, void *data, size_t size), fd, data, size)
MAY_FAIL(ssize_t, write, -1, (int fd, const void *data, size_t size), fd, data, size)
MAY_FAIL(ssize_t, pread, -1, (int fd, void *data, size_t size, off_t at), fd, data, size, at)
MAY_FAIL(ssize_t, pwrite, -1, (int fd, const void *data, size_t size, off_t at), fd, data, size, at)
MAY_FAIL(int, fstat, -1, (int fd, struct stat *into), fd, into)
MAY_FAIL(int, stat, -1, (const char *path, struct stat *into), path, into)
MAY_FAIL(int, lstat, -1, (const char *path, struct stat *into), path, into)
MAY_FAIL(int, access, -1, (const char *path, int mode), path, mode)
MAY_FAIL(int, mkdir, -1, (const char *path, mode_t mode), path, mode)
MAY_FAIL(int, memfd_create, -1, (const char *name, unsigned flags), name, flags)
MAY_FAIL(int, posix_fallocate, ENOSPC, (int fd, off_t at, off_t size), fd, at, size)
MAY_FAIL(void *, mmap, MAP_FAILED, (void *to, size_t size, int access, int flags, int fd, off_t at),
         to, size, access, flags, fd, at)
MAY_FAIL(int, pthread_create, EAGAIN,
         (pthread_t * thread, const pthread_attr_t *how, void *(*run)(void *), void *argument),
         thread, how, run, argument)

EXPORT int statfs(const char *path, struct statfs *into)
{
    enum { NFS = 0x6969 };
    int result = NEXT(statfs)(path, into);
    if (getenv("FAULT_NFS"))
        into->f_type = NFS;
    return result;
}
