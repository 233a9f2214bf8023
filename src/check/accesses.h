/* The bytes of buffers and images that a command reads and writes. */
#pragma once

#include "model/model.h"

enum { NOT_AN_ARGUMENT = -1 };

struct access {
    const struct model_object *memory;
    uint64_t start, end; /* in the bytes of its root; for an image, all of them */
    int argument;        /* of a kernel, or NOT_AN_ARGUMENT */
    bool may_write;      /* otherwise it only reads */
    bool must_write;     /* it does not only read, if it touches them at all */
    bool is_exact;       /* it touches each of the bytes; otherwise any, or none */
};

typedef VECTOR(struct access) accesses_t;

/* Replaces `accesses` with those of a command that has just been enqueued. */
void accesses_find(struct model *model, const struct open_call *open, accesses_t *accesses);
/* That of the host, through a mapping of a buffer or an image. */
struct access access_of_mapping(const struct mapping *mapping);

static inline const struct model_object *access_root(const struct access *access)
{
    return access->memory->memory.root;
}

/* Whether they may share a byte that one of them writes. They must have one root. */
static inline bool accesses_clash(const struct access *a, const struct access *b)
{
    return (a->may_write || b->may_write) && a->start < b->end && b->start < a->end;
}

static inline bool access_covers(const struct access *whole, const struct access *part)
{
    return whole->start <= part->start && part->end <= whole->end;
}

/* "bytes 0 to 3999 of mem#3", or "mem#3" if that is not exact. Kept. */
const char *access_bytes_text(const struct model *model, const struct access *access);
