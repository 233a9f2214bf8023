/* Writes full buffers on a thread of its own, so that the next is hashed and filled meanwhile. The
 * thread starts with the first, and takes no signals. For the holder of the baton. */
#pragma once

#include "format/capture_file.h"

/* A buffer has room for a record that begins anywhere in a piece. */
enum {
    SCRIBE_PIECE = 512 << 10,
    SCRIBE_BUFFER = SCRIBE_PIECE + sizeof(struct record_header) + CAPTURE_BLOCK
};

/* The one to fill. */
uint8_t *scribe_buffer(void);
/* Has its start appended to the file, which will end at `offset` by then, and moves on to the next.
 */
void scribe_hand_over(int fd, uint64_t offset, size_t size);
/* Waits for all that was handed over. Returns 0, or the errno of a write that has failed; nothing
 * is written after that one. */
int scribe_wait(void);
/* In the child of a fork. */
void scribe_forget(void);
