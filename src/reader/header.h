/* The start of a process's file: who recorded, with which schema, and how far. */
#pragma once

#include "reader/process.h"

/* The process needs its path and shelf. Returns NULL, or what is wrong with the file. With
 * `unchecked`, a wrong checksum is ignored. */
const char *header_read(struct process *process, bool unchecked);
/* Maps the header of a file that is still being written. */
bool header_follow(struct process *process, enum readership readership);
/* Takes in how far the writer of such a file has got. */
void header_refresh(struct process *process);
void header_close(struct process *process);
