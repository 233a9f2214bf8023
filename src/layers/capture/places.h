/* Where a captured region lies on the device, and how to read it. */
#pragma once

#include "layers/capture/memories.h"
#include "layers/capture/queues.h"

struct place {
    struct memory *root; /* NULL for SVM and USM */
    cl_mem object;       /* that holds all of the region, from `offset` */
    size_t offset;
    size_t start;           /* in the root */
    const uint8_t *pointer; /* for SVM and USM */
    bool host_may_read;
};

typedef VECTOR(struct place) places_t;

/* Enqueues the reading of `size` bytes from `offset` of the region; an image is read whole. Returns
 * the event, or NULL. */
cl_event place_read(const struct queue *queue, const struct place *place,
                    const struct captured_region *region, size_t offset, size_t size, uint8_t *to,
                    struct wait_list waits);
/* Waits for such an event, and releases it. False if it is NULL or has failed. */
bool place_await(cl_event event);
