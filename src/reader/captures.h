/* The captured launches of a recording, in the order in which they ran, one process after another.
 * It needs only the folder's .capture files. For the command: it ends if memory runs out. */
#pragma once

#include "base/keep.h"
#include "format/captured.h"

struct captured_process {
    const char *host, *program;
    int pid, rank; /* the rank is -1 without a launcher */
    size_t index;  /* in `processes` */
    uint64_t start_wall;
    /* If capture stopped early: the errno (EDQUOT for OCL_CAPTURE_LIMIT), and the number of chosen
     * launches that are missing for that reason. */
    int stopped;
    uint64_t missed;
};

struct captures {
    /* Set these, and leave the rest zero, before captures_open. */
    const char *folder;
    bool live;        /* still being written; files are deleted once they have been read */
    bool keeps_files; /* or not; it may be set later */
    bool unchecked;   /* ignore checksums, so that a fuzzer gets past them */

    VECTOR(struct captured_process *) processes;
    /* On launches that are missing, or files that are damaged. While there is one, "nothing
     * differs" is not known. They are complete after the last captures_next. */
    struct strings notes;
    const struct captured_process *process; /* of the last launch */
    struct captures_state *state;
};

/* Returns NULL, or why there is nothing to read. A live recording may start empty. */
const char *captures_open(struct captures *captures);
/* The next launch, or NULL at the end. It and all that it points to are valid until the next call.
 * Live, NULL also means that there is none yet; a launch is held back until it has its outcome or
 * its process is gone. */
const struct captured_launch *captures_next(struct captures *captures);
/* Reads `size` bytes from `offset` of one of the last launch's contents, and verifies them. False,
 * with a note, if they are damaged. A child that was forked since that launch may call it too. */
bool captures_read(struct captures *captures, struct content content, uint64_t offset, void *to,
                   size_t size);
/* Live: while this is on, programs wait for the reader instead of storing more than two files of
 * about 256 MiB or four launches each. Turn it on before the program starts. While it is off, they
 * go on until their unread files reach OCL_CAPTURE_LIMIT. If the reader dies, they stop capturing.
 */
void captures_set_pace(struct captures *captures, bool on);
/* Live: from now on, no launch is held back. */
void captures_finish(struct captures *captures);
void captures_close(struct captures *captures);
