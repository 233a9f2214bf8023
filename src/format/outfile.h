/* The file that this process records to. For one thread at a time. Failures set errno. */
#pragma once

#include "format/format.h"

/* A mapped part of the file. */
struct extent {
    struct chunk_header *header; /* NULL if there is none */
    uint64_t offset;
    size_t size;
};

/* NULL until the file has been created. */
extern HIDDEN struct file_header *_Atomic outfile_header;

void outfile_name(const char *folder, const struct identity *identity, enum readership readership);
/* Creates the file, or opens it again if the program has closed our descriptor. */
bool outfile_open(void);
bool outfile_was_deleted(void);
/* `size` is a multiple of the page size. The caller moves the header's `end` once it is a chunk. */
struct extent outfile_append(size_t size);
/* Cuts the extent to that size, if it is the last. */
void outfile_shrink(struct extent extent, size_t size);
/* For READ_AND_DROPPED: whether the command that was reading has gone. If so, nobody else will
 * remove the file, so this does. */
bool outfile_reader_is_gone(void);
/* In the child of a fork, which gets a file of its own. */
void outfile_forget(void);

size_t whole_pages(size_t size);
/* Why a recording stopped with this errno, in words. */
const char *outfile_error_text(int error);
