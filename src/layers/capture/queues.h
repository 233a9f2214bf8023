/* Queues, with what capture needs to work on each. That goes with the program's last reference, so
 * it keeps nothing alive. */
#pragma once

#include "format/captured.h"
#include "layers/capture/digests.h"

struct queue {
    struct attachment attachment;
    atomic_int references;
    cl_command_queue handle;
    cl_context context;
    cl_device_id device;
    struct captured_device described; /* its strings last */
    struct digester digester;         /* for the holder of the baton */
};

void queues_start(union layer_table *table, const union layer_table *next);
/* NULL unless the program holds one with that handle. */
struct queue *queues_find(const void *handle);
