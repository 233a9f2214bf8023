/* Memory that two parties may use at once, by the order that the program asked for and whatever the
 * driver made of it: unordered commands, mapped arguments, and reads that are never waited for. */
#pragma once

#include "check/accesses.h"
#include "check/doubts.h"

/* A command's access, for as long as a later one might not be ordered after it. */
struct pending {
    struct access access;
    uint32_t generation; /* of its memory */
    struct link command;
    const struct api_call *is; /* NULL for the host, through a mapping */
    const char *kernel;        /* its name, or NULL */
    uint64_t launch;           /* the N of KERNEL:N */
    uint64_t caller;
    uint32_t queue; /* its number */
};

typedef VECTOR(struct pending) pendings_t;

/* For one process. Set the first three, and leave the rest zero. */
struct hazards {
    struct findings *findings;
    struct doubts *doubts;
    struct model *model;

    VECTOR(pendings_t) by_root; /* by object.index */
    pendings_t reads;           /* into the host's memory: the last of each chain and caller */
    struct map kernel_index;    /* by name */
    VECTOR(uint64_t) launches;
    /* Of the last command: */
    accesses_t accesses;
    uint64_t launch_key; /* if it is a launch that is likely to be captured; otherwise 0 */
};

/* At the end of each call that enqueues a command or adds a launch to a command buffer, or
 * fails to. */
void hazards_take(struct hazards *hazards, const struct open_call *open);
/* Whether commands may have been enqueued or ordered out of sight. */
bool hazards_are_in_doubt(const struct model *model);
/* After a normal exit, if no call was missed. */
void hazards_end(struct hazards *hazards);
void hazards_free(struct hazards *hazards);
