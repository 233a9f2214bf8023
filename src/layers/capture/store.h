/* Bytes in the capture's file, cut into blocks that are each stored once. One thread at a time may
 * use it. Failures stop the file (file.h), so callers need only look at the end. */
#pragma once

#include "format/capture_file.h"
#include "format/captured.h"
#include "format/digest.h"

/* Before each launch. Returns what capture_file_prepare does: contents and offsets hold only for as
 * long as that number stays. */
unsigned store_prepare(void);
/* Descriptions, which are always compressed. */
struct content store_content(const void *data, size_t size);
void store_record(enum record_kind kind, const void *data, size_t size);

/* One block of a program's memory. Returns its offset. */
uint64_t store_block(const void *data, size_t size);
/* The content of `size` bytes whose blocks have these offsets. */
struct content store_list(const uint64_t *offsets, uint64_t size);

/* The index from names to blocks, in which a block may also have other names than its hash. Its
 * size is fixed: store_find gives 0 for a name that is unknown or was pushed out. */
uint64_t store_find(struct digest name);
void store_name(struct digest name, uint64_t offset);
