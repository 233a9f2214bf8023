/* A buffer or an SVM allocation that lies between two guards of known bytes. */
#pragma once

#include "layers/guards/suspects.h"

enum { GUARD = 4096 };
enum side { SIDE_BEFORE, SIDE_AFTER, SIDES };

/* The layer whose attachments the files of this folder keep. */
extern const struct layer *guarded_owner;

struct guarded {
    atomic_int references;
    cl_context context;
    size_t size; /* without the guards */
    /* With the guards, it is one of these: */
    cl_mem whole;      /* of which we hold a reference */
    uint8_t *address;  /* of SVM, or of the host's memory */
    bool owns_address; /* it is from malloc */
    unsigned serial;

    atomic_bool is_armed;     /* its guards are known to hold their bytes */
    atomic_bool host_reaches; /* by a pointer, through which it could write past the end too */
    /* For the posts (posts.h): */
    uint64_t armed_by;  /* the number of the one whose queue got the commands that arm it */
    uint64_t last_post; /* that had a launch with it */
    unsigned sightings; /* that are owed, or in a look that has not been collected */
    bool is_contended;  /* two have had launches with it at once */
    /* For whoever has set `is_being_judged`: */
    atomic_flag is_being_judged;
    uint8_t *last_seen[SIDES]; /* once a guard has been changed */
    unsigned reports;
};

/* What a kernel's argument points into. */
struct reach {
    struct guarded *guarded; /* or NULL */
    size_t offset;           /* of the argument in that */
    const char *refusal;     /* what about it cannot be checked, or NULL */
};

/* Whether one more of that size leaves a device with that much memory room to spare. */
bool guarded_has_room(size_t size, uint64_t device_memory);
/* With one reference, and without memory; NULL if there is none for it. */
struct guarded *guarded_new(cl_context context, size_t size);
void guarded_retain(struct guarded *guarded);
/* The last also gives up its memory, unless that is SVM. */
void guarded_release(struct guarded *guarded);

/* GUARD bytes that last. */
const uint8_t *guarded_pattern(const struct guarded *guarded, enum side side);
static inline size_t guarded_offset(const struct guarded *guarded, enum side side)
{
    return side == SIDE_BEFORE ? 0 : GUARD + guarded->size;
}

static inline size_t guarded_whole_size(const struct guarded *guarded)
{
    return guarded->size + (size_t)SIDES * GUARD;
}

/* Into that many bytes of the host's. */
void guarded_write_patterns(const struct guarded *guarded, uint8_t *whole);
/* Tells of the bytes in a guard that have changed since it was last judged. From any thread. */
void guarded_judge(struct guarded *guarded, enum side side, const uint8_t *bytes,
                   const struct suspects *suspects);
