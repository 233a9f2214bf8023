/* The bytes of buffers, images and shared memory that a command reads and writes. */
#pragma once

#include "check/byte_ranges.h"
#include "model/model.h"

enum { NOT_AN_ARGUMENT = -1 };

struct access {
    const struct model_object *memory;
    struct byte_range bytes; /* of its root; for an image, all of them */
    int argument;            /* of a kernel, or NOT_AN_ARGUMENT */
    bool may_write;          /* otherwise it only reads */
    bool must_write;         /* it does not only read, if it touches them at all */
    bool is_exact;           /* it touches each of the bytes; otherwise any, or none */
};

typedef VECTOR(struct access) accesses_t;

/* Replaces `accesses` with those of a command that has just been enqueued. */
void accesses_find(struct model *model, const struct open_call *open, accesses_t *accesses);
/* That of the host, through a mapping. It has no memory if that is gone. */
struct access access_of_mapping(const struct model *model, const struct mapping *mapping);

/* Whether it is to SVM or unified memory, of which a kernel may be meant to use only a part. */
static inline bool access_is_shared(const struct access *access)
{
    return access->memory->id.type == TYPE_POINTER;
}

static inline const struct model_object *access_root(const struct access *access)
{
    return access->memory->memory.root;
}

/* Whether they may share a byte that one of them writes. They must have one root. */
static inline bool accesses_clash(const struct access *a, const struct access *b)
{
    return (a->may_write || b->may_write) && byte_range_size(byte_range_common(a->bytes, b->bytes));
}

static inline bool access_covers(const struct access *whole, const struct access *part)
{
    return whole->bytes.start <= part->bytes.start && part->bytes.end <= whole->bytes.end;
}

/* "bytes 0 to 3999 of mem#3", or "mem#3" if that is not exact. Kept. */
const char *access_bytes_text(const struct model *model, const struct access *access);
