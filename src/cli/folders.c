#include "cli/folders.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "config/environment.h"
#include "format/outfile.h"

enum { AMPLE_ROOM = 256 << 20 };

static char *scratch;

/* Sets errno if not. */
static bool can_map_files_in(const char *folder)
{
    TEXT(name);
    text_format(&name, "%s/.oclmux-XXXXXX", folder);
    FD(fd) = name.failed ? -1 : mkostemp(name.data, O_CLOEXEC);
    if (fd < 0)
        return false;
    unlink(name.data);
    void *memory = file_map_shared(fd, 0, CHUNK_ALIGN);
    return memory && munmap(memory, CHUNK_ALIGN) == 0;
}

uint64_t folders_record_to(const char *given)
{
    const char *folder = path_absolute(given);
    if (!folder_make(folder) || !can_map_files_in(folder))
        cli_fail(EXIT_FAILURE, "cannot record to %s: %s", given,
                 errno == ENODEV ? outfile_error_text(errno) : strerror(errno));
    const char *run = keep_format("%d-%" PRIu64, getpid(), clock_ns(CLOCK_REALTIME));
    setenv("OCL_RECORD", folder, 1);
    setenv(ENV_RUN, run, 1);
    return hash_string(0, run);
}

uint64_t folders_room_in(const char *folder)
{
    struct statvfs space;
    return statvfs(folder, &space) == 0 && can_map_files_in(folder)
               ? (uint64_t)space.f_bavail * space.f_frsize
               : 0;
}

static const char *roomiest_place(void)
{
    const char *parents[] = {env_get("XDG_RUNTIME_DIR"), env_get("TMPDIR"), "/tmp", "/dev/shm",
                             "/var/tmp"};
    const char *best = "/tmp";
    uint64_t most = 0;
    for (size_t i = 0; i < LENGTH(parents) && most < AMPLE_ROOM; i++) {
        const char *folder = env_private_folder(parents[i]);
        uint64_t room = folder ? folders_room_in(folder) : 0;
        if (room > most) {
            best = folder;
            most = room;
        }
    }
    return best;
}

const char *folders_make_scratch(void)
{
    if (asprintf(&scratch, "%s/oclmux-live-XXXXXX", roomiest_place()) < 0 || !mkdtemp(scratch))
        cli_fail(EXIT_FAILURE, "cannot make a temporary folder: %s; set TMPDIR to a local folder",
                 strerror(errno));
    atexit(folders_remove_scratch);
    return scratch;
}

void folders_remove_scratch(void)
{
    if (scratch)
        folder_remove(scratch);
}
