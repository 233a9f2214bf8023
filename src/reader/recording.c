#include "reader/recording.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/must.h"
#include "base/process.h"
#include "format/outfile.h"
#include "reader/header.h"
#include "reader/runs.h"

/* Threads stamp a record just before they commit it. A live reader stays this far behind, so that
 * it does not put an effect before its cause. */
#define LIVE_LAG MILLISECOND
enum { CROWD = 32, SHED_EVERY = 4096 };

/* A live file that is not ready yet is tried again at the next refresh. */
static void add_file(struct recording *recording, const char *path, bool last)
{
    uint32_t number = intern_number(&recording->paths, path, strlen(path));
    must(number != MAP_NONE);
    if (*MUST_AT(&recording->taken, number))
        return;
    struct process *process = must_have(calloc(1, sizeof *process));
    process->shelf = &recording->shelf;
    process->path = recording->paths.strings.item[number];
    process->index = recording->processes.count;
    const char *wrong = header_read(process, recording->unchecked);
    recording->taken.item[number] = !wrong || last;
    bool is_ours =
        wrong || recording->readership != READ_AND_KEPT || process->who.run == recording->live_run;
    if (!wrong && is_ours && recording_is_live(recording) &&
        !header_follow(process, recording->readership))
        wrong = outfile_error_text(errno);
    if (!wrong && is_ours) {
        *MUST_ADD(&recording->processes) = process;
        return;
    }
    if (wrong && recording->taken.item[number])
        strings_add(&recording->notes, keep_format("%s: %s", path, wrong));
    reader_close(process);
    free(process);
}

/* Not folder_list, whose strings would pile up in a live reader. */
static bool add_files(struct recording *recording, bool last)
{
    DIR *dir = opendir(recording->folder);
    TEXT(path);
    for (const struct dirent *entry; dir && (entry = readdir(dir)); path.size = 0) {
        text_format(&path, "%s/%s", recording->folder, entry->d_name);
        if (path_ends_with(entry->d_name, FORMAT_SUFFIX))
            add_file(recording, text_get(&path), last);
    }
    return dir && closedir(dir) == 0;
}

static int start_order(const void *left, const void *right)
{
    const struct process *a = *(struct process *const *)left;
    const struct process *b = *(struct process *const *)right;
    int order = COMPARE(a->who.start_wall, b->who.start_wall);
    return order ? order : strcmp(a->path, b->path);
}

/* A process enters the order at its start, so those yet to come hold no memory. */
static uint64_t key_of(const struct recording *recording, const struct process *process)
{
    if (!recording->merged)
        return process->index;
    return !process->begun        ? process->who.start_wall
           : process->order.count ? reader_peek(process)
                                  : process->last_ns;
}

static void line_up(struct recording *recording)
{
    recording->order.count = 0;
    FOR_EACH (each, &recording->processes) {
        struct process *process = *each;
        process->index = (size_t)(each - recording->processes.item);
        if (process->ended || !recording_includes(recording, process))
            continue;
        if (!recording->start)
            recording->start = process->who.start_wall;
        must(heap_push(&recording->order, key_of(recording, process), process->index));
    }
}

const char *recording_open(struct recording *recording)
{
    recording->horizon = UINT64_MAX;
    recording->shelf.writable = recording_is_live(recording);
    if (recording_is_live(recording)) {
        add_files(recording, true); /* Those of earlier runs are never looked at again. */
        recording->notes = (struct strings){0};
        return NULL;
    }
    if (!add_files(recording, true)) {
        if (errno != ENOTDIR)
            return strerror(errno);
        add_file(recording, recording->folder, true);
    }
    VECTOR_SORT(&recording->processes, start_order);
    recording->runs = runs_assign(&recording->processes);
    recording->hosts = runs_count_hosts(&recording->processes);
    line_up(recording);
    if (recording->only_run > recording->runs)
        return keep_format("it has no run %u, only %u", recording->only_run, recording->runs);
    if (recording->processes.count && !recording->order.count)
        return keep_format("it has no rank %d", recording->rank);
    return recording->order.count ? NULL : "it holds no recording that can be read";
}

/* Its own idea of its number holds only in its own PID namespace. The kernel translates that of a
 * lock's holder, but a program drops the lock if it closes our descriptor. */
static bool is_running(struct process *process)
{
    struct flock holder = {.l_type = F_WRLCK};
    if (!process->our_pid && process->who.pid_space &&
        process->who.pid_space == process_pid_space())
        process->our_pid = process->who.pid;
    if (process_exists(process->our_pid))
        return true;
    if (fcntl(process_fd(process), F_GETLK, &holder) != 0 || holder.l_type == F_UNLCK)
        return false;
    process->our_pid = LARGER(holder.l_pid, 0);
    return true;
}

void recording_refresh(struct recording *recording, bool last)
{
    recording->horizon = last ? UINT64_MAX : now_ns() - LIVE_LAG;
    if (!add_files(recording, last) && last)
        strings_add(&recording->notes,
                    keep_format("%s: %s, so calls may have gone unseen", recording->folder,
                                errno == ENOENT ? "it was deleted" : strerror(errno)));
    FOR_EACH (each, &recording->processes) {
        if ((*each)->ended)
            continue;
        bool running = is_running(*each);
        (*each)->growing = running && !last;
        (*each)->outlived = running && last;
        if ((*each)->begun)
            reader_refresh(*each);
    }
    line_up(recording);
}

static void note_losses(struct recording *recording, const struct process *process)
{
    const char *path = recording->readership == READ_AND_DROPPED
                           ? keep_format("process %d", process->who.pid)
                           : process->path;
    if (process->outlived && !process->exited)
        strings_add(&recording->notes,
                    keep_format("%s may still be running; its later calls were not seen", path));
    if (process->stopped)
        strings_add(&recording->notes,
                    keep_format("%s: recording stopped early (%s), and about %" PRIu64
                                " later calls were lost",
                                path, outfile_error_text((int)process->stopped),
                                (process->lost + 1) / 2));
    if (process->size < process->end && process->end > process->who.first_chunk)
        strings_add(&recording->notes, keep_format("%s: cut short at %" PRIu64 " of %" PRIu64
                                                   " bytes; the calls before that were read",
                                                   path, process->size, process->end));
    if (process->damaged)
        strings_add(&recording->notes,
                    keep_format("%s: skipped %" PRIu64 " damaged bytes; the rest was read", path,
                                process->damaged));
}

/* With thousands of processes merged, the pages that each has read would add up. */
static void shed_pages(const struct process *process)
{
    FOR_EACH (stream, &process->streams)
        if (stream->chunk)
            madvise(stream->mapping, stream->mapped, MADV_DONTNEED);
}

/* Settles the process that gave the last event. */
static void move_on(struct recording *recording)
{
    struct process *process = recording->event.process;
    if (recording->event.kind == EVENT_END) {
        note_losses(recording, process);
        reader_close(process);
        if (recording->readership == READ_AND_DROPPED)
            unlink(process->path);
        heap_pop(&recording->order);
        return;
    }
    if (recording->event.kind == EVENT_BEGIN)
        reader_refresh(process);
    else
        reader_step(process);
    if (!recording->merged || recording->order.count == 1)
        return;
    if (recording->order.count > CROWD && process->merged++ % SHED_EVERY == 0)
        shed_pages(process);
    heap_advance(&recording->order, key_of(recording, process));
}

const struct event *recording_next(struct recording *recording)
{
    struct event *event = &recording->event;
    for (;;) {
        if (recording->has_event)
            move_on(recording);
        recording->has_event = recording->order.count;
        if (!recording->has_event)
            return NULL;
        struct process *process = recording->processes.item[recording->order.item[0].index];
        uint64_t next = reader_peek(process);
        bool is_due = !recording_is_live(recording) ||
                      next - process->who.start_wall + process->who.start <= recording->horizon;
        if (LIKELY(next != UINT64_MAX && (is_due || !process->growing))) {
            recording->events++;
            if (LIKELY(reader_next(process, event)))
                return event;
        } else if (process->begun && process->growing) {
            recording->has_event = false;
            heap_pop(&recording->order);
        } else {
            *event = (struct event){.kind = process->begun ? EVENT_END : EVENT_BEGIN,
                                    .process = process,
                                    .ns = process->last_ns};
            process->ended = process->begun;
            process->begun = true;
            return event;
        }
    }
}

void recording_close(struct recording *recording)
{
    FOR_EACH (each, &recording->processes) {
        reader_close(*each);
        free(*each);
    }
    shelf_free(&recording->shelf);
    VECTOR_FREE(&recording->processes);
    VECTOR_FREE(&recording->order);
    VECTOR_FREE(&recording->taken);
    intern_free(&recording->paths);
}

const char *recording_clocks(const struct recording *recording)
{
    return recording->hosts > 1 ? runs_clock_text(&recording->processes, recording->hosts) : NULL;
}
