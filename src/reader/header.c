#include "reader/header.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/must.h"

static void take_progress(struct process *process, const struct file_header *header)
{
    process->exited = header->exited;
    process->stopped = header->stopped;
    process->lost = header->lost;
    process->end = header->end;
}

static const char *read_schema(struct process *process, const struct file_header *header,
                               bool unchecked)
{
    const struct identity *who = &header->identity;
    if (who->schema_size > SCHEMA_LIMIT || !who->first_chunk || who->first_chunk % CHUNK_ALIGN ||
        (who->word != 4 && who->word != 8))
        return "its header is damaged";
    uint8_t *data = must_have(malloc(who->schema_size + 1));
    bool whole = pread(process_fd(process), data, who->schema_size, sizeof *header) ==
                 (ssize_t)who->schema_size;
    if (whole && (unchecked || format_checksum(who, data) == header->checksum))
        process->schema = shelf_schema(process->shelf, data, who->schema_size);
    free(data);
    if (!whole)
        return "it is cut short before its first call";
    return process->schema ? NULL : "its header is damaged";
}

const char *header_read(struct process *process, bool unchecked)
{
    struct file_header header;
    int fd = process_fd(process);
    ssize_t got = fd < 0 ? -1 : pread(fd, &header, sizeof header, 0);
    if (got < 0)
        return strerror(errno);
    if (got < (ssize_t)sizeof header || !header.magic)
        return "it is empty or cut short: its process could not record, as on a full disk";
    if (header.magic != FORMAT_MAGIC)
        return "it is not a recording";
    if (header.version < 1 || header.version > FORMAT_VERSION)
        return keep_format("it has format version %u, and this oclmux reads up to %d",
                           header.version, FORMAT_VERSION);
    const char *wrong = read_schema(process, &header, unchecked);
    if (wrong)
        return wrong;
    process->who = header.identity;
    process->version = header.version;
    process->who.host[sizeof process->who.host - 1] = '\0';
    process->who.program[sizeof process->who.program - 1] = '\0';
    process->scanned = process->who.first_chunk;
    process->last_ns = process->who.start_wall;
    process->objects = (struct objects){.names = &process->shelf->names, .word = process->who.word};
    take_progress(process, &header);
    return NULL;
}

bool header_follow(struct process *process, enum readership readership)
{
    process->shared = file_map_shared(process_fd(process), 0, process->who.first_chunk);
    if (process->shared && readership == READ_AND_DROPPED)
        process->relay = format_relay(process->shared, process->who.first_chunk);
    return process->shared;
}

void header_refresh(struct process *process)
{
    if (process->shared)
        take_progress(process, process->shared);
}

void header_close(struct process *process)
{
    if (process->shared)
        munmap(process->shared, process->who.first_chunk);
    process->shared = NULL;
    process->relay = NULL;
}
