/* What the files of one recording share. */
#pragma once

#include "base/intern.h"
#include "reader/schema.h"

struct shelf {
    bool writable;       /* a live reader gives back the space that it has read */
    struct intern names; /* of kernels, devices and modules */
    struct intern call_names;
    struct schema *schemas;
    const char *opened; /* the path that `fd` belongs to, or NULL */
    int fd;
};

/* Jobs have more processes than we may have descriptors, so one file is open at a time. Paths are
 * compared by address. Returns -1, with errno, if the file cannot be opened. */
int shelf_fd(struct shelf *shelf, const char *path);
void shelf_close(struct shelf *shelf, const char *path);
/* Equal bytes give the same schema. NULL if they are no valid one. */
const struct schema *shelf_schema(struct shelf *shelf, const uint8_t *data, size_t size);
void shelf_free(struct shelf *shelf);
