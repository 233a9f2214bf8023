/* Files, folders and paths. Strings are kept (keep.h). Failures set errno. */
#pragma once

#include <sys/stat.h>

#include "base/keep.h"

/* A descriptor that is closed at the end of its scope. */
#define FD(name) __attribute__((cleanup(file_close))) int name
void file_close(const int *fd);

/* Adds a regular file's contents to `text`. Fails with EFBIG past `limit` bytes. */
bool file_read(const char *path, size_t limit, struct text *text);
bool file_read_fd(int fd, size_t limit, struct text *text);
bool file_write_all(int fd, const void *data, size_t size);
/* The same, but a closed pipe or a size limit is an error, not a signal that ends the host. */
bool file_write_harmlessly(int fd, const void *data, size_t size);
/* How large a file may grow before the kernel answers with SIGXFSZ. */
uint64_t file_size_limit(void);
/* For reading and writing; or NULL. It fails with ENODEV if the file system cannot do that. */
void *file_map_shared(int fd, uint64_t offset, size_t size);
/* Moves a long-lived descriptor away from the low numbers that programs reuse. */
int file_move_high(int fd);
/* Programs close descriptors that they do not own, and the number is then reused. A claim moves a
 * descriptor high and marks it, so that file_is_claimed can tell, with one cheap system call. */
enum claim { CLAIM_CAPTURE = 59, CLAIM_TRACE = 61, CLAIM_RECORDING = 62 };
int file_claim(int fd, enum claim claim);
bool file_is_claimed(int fd, enum claim claim);
bool file_is_same(const struct stat *a, const struct stat *b);
bool file_exists(const char *path);

/* The paths in `folder` that end in `suffix` (any letter case), in byte order. */
bool folder_list(const char *folder, const char *suffix, struct strings *paths);
bool folder_make(const char *path);   /* with its parents, private to the user */
void folder_remove(const char *path); /* with all that is in it */
/* The paths that a shell pattern matches, in byte order. */
struct strings path_glob(const char *pattern);

const char *path_name(const char *path); /* the last part, not a copy */
const char *path_folder(const char *path);
const char *path_join(const char *folder, const char *path); /* an absolute `path` stays */
/* `relative` from the folder of a file whose path has no links, so that ".." needs no look-up. */
const char *path_beside(const char *file, const char *relative);
const char *path_absolute(const char *path);
const char *path_real(const char *path); /* without links; unchanged if it does not exist */
bool path_ends_with(const char *path, const char *suffix); /* in any letter case */
