/* Finding, mapping and verifying a file's chunks. One chunk of each stream is mapped at a time. */
#pragma once

#include "reader/process.h"

/* Gives the chunks that are new to their streams. */
void chunks_scan(struct process *process);
/* Moves the stream on to its next chunk that is not damaged. False if it has none yet. */
bool chunks_advance(struct process *process, struct read_stream *stream);
/* Unmaps the stream's chunk. In a live recording, that also frees its space. */
void chunks_drop(struct process *process, struct read_stream *stream);
