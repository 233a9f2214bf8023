#include "reader/captures.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/must.h"
#include "format/digest.h"
#include "reader/capture_blocks.h"
#include "reader/capture_decode.h"

enum { PROGRAMS_KEPT = 16 };

/* One process's files, which are read one after another. */
struct trail {
    struct captured_process process;
    struct capture_owner owner; /* its sequence is that of the file at hand */
    const char *stem;           /* of their paths */
    uint32_t last_sequence;     /* that has been listed */
    uint64_t scanned;           /* in the file at hand; 0 before its header is read */
    uint64_t launch_at;         /* a launch that waits for its outcome, or 0 */
    uint32_t lost_files;
};

struct kept_program {
    uint64_t root; /* in the open file, or 0 */
    struct text bytes;
    struct captured_program program;
};

struct captures_state {
    VECTOR(struct trail *) trails;
    struct map trail_index; /* by the hash of a stem */
    size_t turn;
    bool finishing;
    int pace; /* a descriptor, or -1 */
    const struct trail *opened;
    struct capture_blocks blocks;
    struct loaded_record launch_record, outcome_record;
    struct text description;
    struct decoded_launch decoded;
    struct kept_program programs[PROGRAMS_KEPT];
    size_t programs_read;
};

static const char *path_of(const struct trail *trail, struct text *path)
{
    text_format(path, "%s-%06" PRIu32 CAPTURE_SUFFIX, trail->stem, trail->owner.sequence);
    return text_get(path);
}

static void note_file(struct captures *captures, const struct trail *trail, const char *what)
{
    TEXT(path);
    TEXT(note);
    text_format(&note, "%s: %s", path_name(path_of(trail, &path)), what);
    if (!strings_have(&captures->notes, text_get(&note)))
        strings_add(&captures->notes, keep_text(&note));
}

static void list_file(struct captures *captures, const char *path)
{
    struct captures_state *state = captures->state;
    TEXT(stem);
    text_add(&stem, path, strlen(path) - strlen(CAPTURE_SUFFIX));
    char *dash = strrchr(text_get(&stem), '-');
    uint64_t sequence;
    if (!dash || !text_to_uint(dash + 1, &sequence) || !sequence ||
        sequence > CAPTURE_FILES_LIMIT) {
        if (!captures->live)
            strings_add(&captures->notes,
                        keep_format("%s: not read, as its name has been changed", path_name(path)));
        return;
    }
    *dash = '\0';
    size_t index = must_index(&state->trail_index, hash_string(0, stem.data), state->trails.count);
    if (index == state->trails.count) {
        struct trail *trail = must_have(calloc(1, sizeof *trail));
        *trail =
            (struct trail){.process = {trail->owner.host, trail->owner.program, .index = index},
                           .owner = {.sequence = 1},
                           .stem = keep_string(stem.data)};
        *MUST_ADD(&state->trails) = trail;
        *MUST_ADD(&captures->processes) = &trail->process;
    }
    struct trail *trail = state->trails.item[index];
    trail->last_sequence = LARGER(trail->last_sequence, (uint32_t)sequence);
}

/* Not folder_list, which keeps its strings: a live folder is listed again and again. */
static bool list_files(struct captures *captures)
{
    struct dirent **entries;
    int count = scandir(captures->folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        TEXT(path);
        text_format(&path, "%s/%s", captures->folder, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.' && path_ends_with(text_get(&path), CAPTURE_SUFFIX))
            list_file(captures, path.data);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
    return count >= 0;
}

const char *captures_open(struct captures *captures)
{
    struct captures_state *state = must_have(calloc(1, sizeof *state));
    captures->state = state;
    state->pace = -1;
    state->finishing = !captures->live;
    state->blocks.fd = -1;
    state->blocks.unchecked = captures->unchecked;
    state->blocks.decompressor = must_have(ZSTD_createDCtx());
    if (!list_files(captures))
        return strerror(errno);
    if (!captures->live && !state->trails.count)
        return "it holds no captured launch; record with --capture";
    return NULL;
}

static void close_file(struct captures_state *state)
{
    blocks_switch(&state->blocks, -1);
    state->opened = NULL;
    for (size_t i = 0; i < PROGRAMS_KEPT; i++)
        state->programs[i].root = 0;
}

static bool open_file(struct captures_state *state, const struct trail *trail)
{
    if (state->opened == trail)
        return true;
    TEXT(path);
    close_file(state);
    blocks_switch(&state->blocks, open(path_of(trail, &path), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    state->opened = state->blocks.fd >= 0 ? trail : NULL;
    return state->opened;
}

static bool has_writer(int fd)
{
    if (flock(fd, LOCK_SH | LOCK_NB) != 0)
        return errno == EWOULDBLOCK;
    flock(fd, LOCK_UN);
    return false;
}

/* Returns NULL, or what is wrong with it. */
static const char *read_header(const struct captures *captures, struct capture_header *header)
{
    if (pread(captures->state->blocks.fd, header, sizeof *header, 0) != sizeof *header ||
        header->magic != CAPTURE_MAGIC)
        return "it has no header";
    if (header->version > FORMAT_VERSION)
        return "it needs a newer oclmux";
    if (!captures->unchecked &&
        header->checksum != digest_of(&header->owner, sizeof header->owner).low)
        return "its header is damaged";
    return NULL;
}

static void begin_file(struct trail *trail, const struct capture_header *header)
{
    uint32_t sequence = trail->owner.sequence;
    trail->owner = header->owner;
    trail->owner.sequence = sequence;
    trail->owner.host[sizeof trail->owner.host - 1] = '\0';
    trail->owner.program[sizeof trail->owner.program - 1] = '\0';
    trail->process.start_wall = header->owner.start_wall;
    trail->process.pid = header->owner.pid;
    trail->process.rank = header->owner.rank;
    trail->scanned = CAPTURE_FIRST_RECORD;
}

static void end_file(struct captures *captures, struct trail *trail)
{
    TEXT(path);
    close_file(captures->state);
    if (captures->live && !captures->keeps_files)
        unlink(path_of(trail, &path));
    trail->owner.sequence++;
    trail->scanned = 0;
    trail->launch_at = 0;
}

static void note_stop(struct captures *captures, struct trail *trail,
                      const struct capture_header *header)
{
    struct captured_process *process = &trail->process;
    process->stopped = (int)(header->stopped & INT32_MAX);
    process->missed = header->missed;
    if (header->waiting)
        strings_add(&captures->notes,
                    keep_format("process %d ended before it had stored %" PRIu64
                                " of its launches, which had been waiting for an event",
                                process->pid, (uint64_t)header->waiting));
    if (process->stopped)
        strings_add(&captures->notes,
                    keep_format("capture stopped in process %d (%s), and %" PRIu64 " %s missing",
                                process->pid,
                                process->stopped == EDQUOT ? "it reached OCL_CAPTURE_LIMIT"
                                                           : strerror(process->stopped),
                                process->missed,
                                process->missed == 1 ? "later launch is" : "later launches are"));
}

/* It grows with what has been verified, whatever size the file claims. */
static bool read_whole(struct captures_state *state, struct content content, struct text *bytes)
{
    for (bytes->size = 0; bytes->size < content.size;) {
        size_t part = capture_block_size(content.size, bytes->size / CAPTURE_BLOCK);
        must(text_reserve(bytes, part));
        if (!blocks_read(&state->blocks, content, bytes->size, (uint8_t *)bytes->data + bytes->size,
                         part))
            return false;
        bytes->size += part;
    }
    return true;
}

static struct value value_of(const struct text *bytes)
{
    return (struct value){bytes->size, (const uint8_t *)bytes->data};
}

static const struct captured_program *read_program(struct captures_state *state,
                                                   struct content content)
{
    for (size_t i = 0; i < PROGRAMS_KEPT; i++)
        if (content.root && state->programs[i].root == content.root)
            return &state->programs[i].program;
    struct kept_program *kept = &state->programs[state->programs_read++ % PROGRAMS_KEPT];
    decoded_program_free(&kept->program);
    kept->root = 0;
    if (!read_whole(state, content, &kept->bytes) ||
        !decode_program(value_of(&kept->bytes), &kept->program))
        return NULL;
    kept->root = content.root;
    return &kept->program;
}

static bool read_launch(struct captures_state *state, uint64_t offset)
{
    struct decoded_launch *decoded = &state->decoded;
    if (!blocks_load(&state->blocks, offset, &state->launch_record))
        return false;
    const struct value record = {state->launch_record.header.size, state->launch_record.data};
    if (!decode_launch_start(record, decoded) ||
        !read_whole(state, decoded->description, &state->description) ||
        !decode_launch(record, value_of(&state->description), decoded))
        return false;
    if (!decoded->launch.gap)
        decoded->launch.program = read_program(state, decoded->program);
    return decoded->launch.gap || decoded->launch.program;
}

static bool read_outcome(struct captures_state *state, uint64_t offset)
{
    struct loaded_record *record = &state->outcome_record;
    return blocks_load(&state->blocks, offset, record) &&
           decode_outcome((struct value){record->header.size, record->data},
                          &state->decoded.launch);
}

/* Goes through the whole records before `size`, until a launch is complete. */
static bool scan(struct captures *captures, struct trail *trail, uint64_t size)
{
    struct captures_state *state = captures->state;
    struct record_header header;
    while (blocks_read_header(&state->blocks, trail->scanned, &header) &&
           trail->scanned + sizeof header + header.stored <= size) {
        uint64_t at = trail->scanned;
        trail->scanned += sizeof header + header.stored;
        if (header.kind == RECORD_LAUNCH && !trail->launch_at) {
            trail->launch_at = at;
            continue;
        }
        if (header.kind == RECORD_BLOCK)
            continue;
        uint64_t launch_at = trail->launch_at;
        trail->launch_at = header.kind == RECORD_LAUNCH ? at : 0;
        if (header.kind == RECORD_OUTCOME && read_launch(state, launch_at) &&
            read_outcome(state, at))
            return true;
        note_file(captures, trail, "launches are missing, as it is damaged");
    }
    return false;
}

/* The file's last launch, which has no outcome. */
static bool read_unfinished(struct captures *captures, struct trail *trail,
                            const struct capture_header *header)
{
    struct captured_launch *launch = &captures->state->decoded.launch;
    uint64_t at = trail->launch_at;
    trail->launch_at = 0;
    if (!read_launch(captures->state, at)) {
        note_file(captures, trail, "launches are missing, as it is damaged");
        return false;
    }
    if (!launch->gap && header->stopped)
        launch->gap = GAP_STOPPED;
    if (!launch->gap)
        launch->outcome = OUTCOME_UNFINISHED;
    return true;
}

enum progress { PROGRESS_LAUNCH, PROGRESS_NOT_YET, PROGRESS_FILE_ENDED };

static enum progress read_file(struct captures *captures, struct trail *trail)
{
    struct captures_state *state = captures->state;
    /* In this order, so that nothing is written between the last look and the end. A new file has
     * its lock before it has a header. */
    struct capture_header header;
    const char *wrong = trail->scanned ? NULL : read_header(captures, &header);
    if (wrong && !state->finishing)
        return PROGRESS_NOT_YET;
    bool growing = has_writer(state->blocks.fd);
    struct stat file;
    if (wrong || (wrong = read_header(captures, &header)) || fstat(state->blocks.fd, &file) != 0) {
        note_file(captures, trail, wrong ? wrong : strerror(errno));
        return PROGRESS_FILE_ENDED;
    }
    if (!trail->scanned)
        begin_file(trail, &header);
    if (scan(captures, trail, (uint64_t)file.st_size))
        return PROGRESS_LAUNCH;
    if (growing && !state->finishing)
        return PROGRESS_NOT_YET;
    if (growing)
        note_file(captures, trail, "its process is still running, so launches may be missing");
    else if (trail->scanned < header.end)
        note_file(captures, trail, "launches are missing, as it is cut short or damaged");
    else if (trail->launch_at && read_unfinished(captures, trail, &header))
        return PROGRESS_LAUNCH;
    note_stop(captures, trail, &header);
    return PROGRESS_FILE_ENDED;
}

static bool read_trail(struct captures *captures, struct trail *trail)
{
    while (trail->owner.sequence <= trail->last_sequence) {
        enum progress progress = PROGRESS_FILE_ENDED;
        if (open_file(captures->state, trail))
            progress = read_file(captures, trail);
        else if (!trail->lost_files++)
            note_file(captures, trail, strerror(errno));
        if (progress != PROGRESS_FILE_ENDED)
            return progress == PROGRESS_LAUNCH;
        end_file(captures, trail);
    }
    return false;
}

static bool read_any(struct captures *captures)
{
    struct captures_state *state = captures->state;
    for (size_t tried = 0; tried < state->trails.count; tried++, state->turn++) {
        struct trail *trail = state->trails.item[state->turn % state->trails.count];
        if (read_trail(captures, trail)) {
            captures->process = &trail->process;
            return true;
        }
    }
    return false;
}

const struct captured_launch *captures_next(struct captures *captures)
{
    bool found =
        read_any(captures) || (captures->live && list_files(captures) && read_any(captures));
    return found ? &captures->state->decoded.launch : NULL;
}

bool captures_read(struct captures *captures, struct content content, uint64_t offset, void *to,
                   size_t size)
{
    struct captures_state *state = captures->state;
    if (blocks_read(&state->blocks, content, offset, to, size))
        return true;
    if (state->opened)
        note_file(captures, state->opened, "the data of a launch is damaged");
    return false;
}

void captures_set_pace(struct captures *captures, bool on)
{
    struct captures_state *state = captures->state;
    if (state->pace < 0)
        state->pace = open(path_join(captures->folder, CAPTURE_PACE_FILE),
                           O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    flock(state->pace, on ? LOCK_EX : LOCK_UN);
}

void captures_finish(struct captures *captures)
{
    captures->state->finishing = true;
    flock(captures->state->pace, LOCK_UN);
}

void captures_close(struct captures *captures)
{
    struct captures_state *state = captures->state;
    if (!state)
        return;
    close_file(state);
    file_close(&state->pace);
    ZSTD_freeDCtx(state->blocks.decompressor);
    text_free(&state->description);
    decoded_launch_free(&state->decoded);
    for (size_t i = 0; i < PROGRAMS_KEPT; i++) {
        text_free(&state->programs[i].bytes);
        decoded_program_free(&state->programs[i].program);
    }
    FOR_EACH (trail, &state->trails)
        free(*trail);
    VECTOR_FREE(&state->trails);
    VECTOR_FREE(&captures->processes);
    map_free(&state->trail_index);
    free(state);
    captures->state = NULL;
}
