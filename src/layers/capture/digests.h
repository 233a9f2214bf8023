/* Names for a buffer's blocks, computed on its device, so that only new blocks need be fetched.
 *
 * The kernel takes four NH sums (as in UMAC) under a random key of this process. Two blocks that
 * differ get the same sums with a chance of 2^-128, whatever they hold. */
#pragma once

#include "format/digest.h"
#include "layers/module/host.h"

enum { DIGESTS_AT_ONCE = 1024, DIGESTER_STAGE = 8 << 20 };

/* One queue's tools. It starts as all zeros. */
struct digester {
    bool was_tried;
    cl_command_queue queue;
    cl_kernel kernel; /* NULL if the device cannot have one */
    size_t group;
    cl_mem key, sums, pinned;
    uint8_t *stage; /* DIGESTER_STAGE bytes that the device reads into fastest */
};

/* Whether it can be used. The first call builds it. */
bool digester_prepare(struct digester *digester, cl_command_queue queue, cl_context context,
                      cl_device_id device);
/* For `count` whole blocks from `offset`, which is a multiple of 16. */
bool digester_name(const struct digester *digester, cl_mem buffer, size_t offset, size_t count,
                   struct digest *names);
void digester_release(struct digester *digester);
