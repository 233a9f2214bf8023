#include "trial/state.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/map.h"
#include "base/process.h"
#include "config/environment.h"

const char *state_path(const char *kind, uint64_t key, size_t size)
{
    const char *folder = file_size_limit() >= size ? env_state_folder() : NULL;
    /* The folder may be on a file system that nodes share. */
    key = hash_string(hash_string(key, process_host_name()), PACKAGE_VERSION);
    return folder ? keep_format("%s/%s-%016" PRIx64, folder, kind, key) : NULL;
}

int state_open(const char *path, bool create)
{
    int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | (create ? O_CREAT : 0);
    int fd = path ? open(path, flags, 0600) : -1;
    struct stat file;
    if (fd >= 0 && fstat(fd, &file) == 0 && S_ISREG(file.st_mode) && file.st_uid == geteuid())
        return file_move_high(fd);
    file_close(&fd);
    return -1;
}

bool state_write(int fd, const void *data, size_t size, off_t at)
{
    return pwrite(fd, data, size, at) == (ssize_t)size;
}

static struct flock byte_at(off_t at, short type)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = at, .l_len = 1};
}

bool state_lock(int fd, off_t at)
{
    struct flock range = byte_at(at, F_WRLCK);
    return fcntl(fd, F_OFD_SETLK, &range) == 0;
}

void state_unlock(int fd, off_t at)
{
    struct flock range = byte_at(at, F_UNLCK);
    fcntl(fd, F_OFD_SETLK, &range);
}

bool state_is_locked(int fd, off_t at)
{
    struct flock range = byte_at(at, F_WRLCK);
    return fcntl(fd, F_OFD_GETLK, &range) != 0 || range.l_type != F_UNLCK;
}

uint64_t state_key_of_file(const struct stat *file)
{
    const int64_t identity[] = {(int64_t)file->st_ino, file->st_size,        file->st_mtim.tv_sec,
                                file->st_mtim.tv_nsec, file->st_ctim.tv_sec, file->st_ctim.tv_nsec};
    return hash_bytes(0, identity, sizeof identity);
}

uint64_t state_key_of_driver(const struct driver *driver)
{
    const struct candidate *candidate = driver->candidate;
    return candidate->file.st_ino ? state_key_of_file(&candidate->file)
                                  : hash_string(0, candidate->path);
}
