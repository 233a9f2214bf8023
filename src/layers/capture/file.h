/* The process's file of captured launches. One thread at a time may use it, apart from the two
 * functions that say otherwise. After a failure it is stopped for good, and takes nothing more. */
#pragma once

#include "format/capture_file.h"

struct capture_place {
    const char *folder, *program;
    int rank;
    bool live;      /* a reader holds a lock on the folder, and deletes what it has read */
    uint64_t limit; /* of the bytes on disk */
    void (*warn)(const char *format, ...) PRINTF(1);
};

/* Nothing is created before the first launch. */
void capture_file_start(const struct capture_place *where);
/* Before each launch. Returns a number for the file, which is new whenever the offsets of earlier
 * records are void; or 0 if capture has stopped. It may wait for a live reader. */
unsigned capture_file_prepare(void);
/* Room for a record of the greatest size, and its offset. capture_file_commit adds it. */
uint8_t *capture_file_reserve(uint64_t *offset);
void capture_file_commit(size_t size);
/* Once this returns true, all records so far outlive the process. */
bool capture_file_flush(void);
void capture_file_stop(int error);
/* From any thread: whether it has stopped; and, once it has, that one more launch is missing. */
bool capture_file_is_stopped(void);
void capture_file_miss(void);
/* How many launches would be missing if the process died now. */
void capture_file_note_waiting(uint64_t launches);
/* The child of a fork gets a file of its own. */
void capture_file_forget(void);
