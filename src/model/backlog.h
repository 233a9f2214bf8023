/* A queue's commands that are not known to have finished, oldest first. */
#pragma once

#include "api/calls.h"
#include "base/map.h"

enum { BACKLOG_LIMIT = 4096, MAX_DIMS = 3 };

struct command {
    const struct api_call *is;
    const char *kernel; /* its name, or NULL */
    uint64_t serial;    /* from 1, in the order in which the process enqueued them */
    uint64_t caller;
    uint64_t global[MAX_DIMS], local[MAX_DIMS];
    uint8_t dims;
    bool done; /* although an earlier one may not be */
};

struct backlog {
    VECTOR(struct command) ring; /* its size is a power of two */
    size_t first, count;
    uint64_t dropped; /* older ones that there was no room for */
};

static inline struct command *backlog_at(const struct backlog *backlog, size_t index)
{
    return &backlog->ring.item[(backlog->first + index) & (backlog->ring.count - 1)];
}

/* The place for a command whose serial is above all others. */
struct command *backlog_add(struct backlog *backlog);
void backlog_finish_up_to(struct backlog *backlog, uint64_t serial);
void backlog_finish_one(struct backlog *backlog, uint64_t serial);
