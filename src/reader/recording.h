/* A folder of processes' files, read as one sequence of events. */
#pragma once

#include "base/keep.h"
#include "reader/reader.h"

struct recording {
    /* Set these, and leave the rest zero, before recording_open. */
    const char *folder;
    bool merged; /* in time order across processes; otherwise one process after another */
    enum readership readership;
    uint64_t live_run; /* with READ_AND_KEPT: only files of this identity.run are ours */
    bool unchecked;    /* ignore the header's checksum, so that a fuzzer gets past it */
    unsigned only_run; /* from 1; 0 for all */
    bool one_rank;
    int rank;

    processes_t processes; /* by start time */
    unsigned runs, hosts;
    uint64_t start;       /* of the first process that is read */
    struct strings notes; /* on what is missing or damaged */
    uint64_t events;      /* given out so far */

    struct shelf shelf;
    struct intern paths;
    VECTOR(bool) taken; /* for each path: it needs no further look */
    heap_t order;
    uint64_t horizon; /* by the monotonic clock: no event after it is given out yet */
    struct event event;
    bool has_event;
};

/* Returns NULL, or why there is nothing to read. A live recording may start empty. */
const char *recording_open(struct recording *recording);
/* The next event, valid until the following one. NULL at the end, or until the next refresh. */
const struct event *recording_next(struct recording *recording);
/* Live: picks up what has been written. With `last`, every process is read to its end. */
void recording_refresh(struct recording *recording, bool last);
void recording_close(struct recording *recording);

static inline bool recording_is_live(const struct recording *recording)
{
    return recording->readership != READ_LATER;
}

static inline bool recording_includes(const struct recording *recording,
                                      const struct process *process)
{
    return (!recording->only_run || process->run == recording->only_run) &&
           (!recording->one_rank || process->who.rank == recording->rank);
}

/* How well the times of several hosts agree, in words; NULL for one host. */
const char *recording_clocks(const struct recording *recording);
