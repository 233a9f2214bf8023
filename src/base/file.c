#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

void file_close(const int *fd)
{
    int error = errno;
    if (*fd >= 0)
        close(*fd);
    errno = error;
}

bool file_read(const char *path, size_t limit, struct text *text)
{
    FD(fd) = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return fd >= 0 && file_read_fd(fd, limit, text);
}

bool file_read_fd(int fd, size_t limit, struct text *text)
{
    for (size_t start = text->size; text->size - start <= limit;) {
        if (!text_reserve(text, 4000))
            return false;
        ssize_t got = read(fd, text->data + text->size, text->room - text->size - 1);
        if (got <= 0) {
            text_get(text);
            return got == 0;
        }
        text->size += (size_t)got;
    }
    errno = EFBIG;
    return false;
}

bool file_write_all(int fd, const void *data, size_t size)
{
    for (const char *at = data; size;) {
        ssize_t done = write(fd, at, size);
        if (done >= 0) {
            at += done;
            size -= (size_t)done;
        } else if (errno == EAGAIN) {
            sleep_ns(MILLISECOND);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool file_write_harmlessly(int fd, const void *data, size_t size)
{
    sigset_t deadly;
    sigset_t before;
    sigemptyset(&deadly);
    sigaddset(&deadly, SIGPIPE);
    sigaddset(&deadly, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &deadly, &before);
    bool written = file_write_all(fd, data, size);
    int error = errno;
    if (!written && (error == EPIPE || error == EFBIG))
        sigtimedwait(&deadly, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return written;
}

uint64_t file_size_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

void *file_map_shared(int fd, uint64_t offset, size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);
    if (memory != MAP_FAILED)
        return memory;
    /* FUSE says ENODEV, 9p and VirtualBox's folders EINVAL, and others that they lack the call. */
    if (errno == EINVAL || errno == ENOSYS || errno == EOPNOTSUPP)
        errno = ENODEV;
    return NULL;
}

int file_move_high(int fd)
{
    int high = fd < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, 200);
    if (high < 0)
        return fd;
    close(fd);
    return high;
}

bool file_is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The mark is the signal for O_ASYNC, which is never turned on. */
int file_claim(int fd, enum claim claim)
{
    if (fd >= 0)
        fcntl(fd, F_SETSIG, claim);
    return file_move_high(fd);
}

bool file_is_claimed(int fd, enum claim claim)
{
    return fcntl(fd, F_GETSIG) == (int)claim;
}

bool file_exists(const char *path)
{
    struct stat file; /* Not access, which other loaders do not need, so a sandbox may forbid it. */
    return stat(path, &file) == 0;
}

static int byte_order(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_from(struct strings *paths, size_t start)
{
    if (paths->count > start)
        qsort(paths->item + start, paths->count - start, sizeof *paths->item, byte_order);
}

bool folder_list(const char *folder, const char *suffix, struct strings *paths)
{
    DIR *dir = opendir(folder);
    if (!dir)
        return false;
    size_t start = paths->count;
    for (const struct dirent *entry; (entry = readdir(dir));)
        if (entry->d_name[0] != '.' && path_ends_with(entry->d_name, suffix))
            strings_add(paths, path_join(folder, entry->d_name));
    closedir(dir);
    sort_from(paths, start);
    return true;
}

bool folder_make(const char *path)
{
    if (mkdir(path, 0700) == 0 || errno == EEXIST)
        return true;
    const char *parent = path_folder(path);
    return errno == ENOENT && *parent && strcmp(parent, path) != 0 && folder_make(parent) &&
           (mkdir(path, 0700) == 0 || errno == EEXIST);
}

static int remove_entry(const char *path, const struct stat *is UNUSED, int kind UNUSED,
                        struct FTW *place UNUSED)
{
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    enum { OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

struct strings path_glob(const char *pattern)
{
    struct strings paths = {0};
    glob_t found;
    if (glob(pattern, GLOB_NOSORT, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            strings_add(&paths, keep_string(found.gl_pathv[i]));
    globfree(&found);
    sort_from(&paths, 0);
    return paths;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return !slash ? "." : slash == path ? "/" : keep_span(path, (size_t)(slash - path));
}

const char *path_join(const char *folder, const char *path)
{
    if (*path == '/' || !*folder)
        return *folder ? path : "";
    TEXT(text);
    text_str(&text, folder);
    if (!path_ends_with(folder, "/"))
        text_char(&text, '/');
    text_str(&text, path);
    return keep_text(&text);
}

const char *path_beside(const char *file, const char *relative)
{
    const char *folder = path_folder(file);
    for (; strncmp(relative, "../", 3) == 0; relative += 3)
        folder = path_folder(folder);
    return path_join(folder, relative);
}

const char *path_absolute(const char *path)
{
    char here[PATH_MAX];
    return *path != '/' && getcwd(here, sizeof here) ? path_join(here, path) : path;
}

const char *path_real(const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? keep_string(real) : path;
}

bool path_ends_with(const char *path, const char *suffix)
{
    size_t size = strlen(path);
    size_t tail = strlen(suffix);
    return size >= tail && strcasecmp(path + size - tail, suffix) == 0;
}
