/* A process that runs launches on one driver. The driver may crash or hang in there, and the next
 * launch gets a new process. What kernels print is dropped. */
#pragma once

#include <sys/types.h>

#include "replay/message.h"

struct worker {
    /* Set these, and leave the rest zero. */
    const char *library;   /* our libOpenCL.so.1; the worker's program lies beside it */
    const char *what;      /* a driver's name, a term of OCL_DEVICES, or WORKER_SAME */
    uint64_t patience;     /* nanoseconds for a launch; 0 for the default */
    void (*waiting)(void); /* called every few milliseconds while it works; may be NULL */

    /* Of the device that answered last; kept, or NULL. */
    const char *device, *platform;
    struct text log; /* the end of what the driver wrote on stderr during the last launch */

    pid_t pid;
    int socket, errors;
    const char *folder;
    struct map programs; /* that this process has built */
    uint64_t launches;   /* by this process */
};

enum run_end { RUN_DONE, RUN_REFUSED, RUN_FAILED, RUN_CRASHED, RUN_HUNG };

struct run {
    enum run_end end;
    bool building;    /* when it crashed or hung */
    char reason[400]; /* unless it is done; foreign text */
};

/* Loads the driver, unless that is done. RUN_DONE if it has a device. */
struct run worker_start(struct worker *worker);
/* Runs a launch on the memory `input`, and fills `output` if it gets done (memory.h). */
struct run worker_run(struct worker *worker, const struct job *job, const uint8_t *input,
                      uint8_t *output);
void worker_stop(struct worker *worker);
/* Whether the device is Oclgrind, which reports mistakes in the log. */
bool worker_simulates(const struct worker *worker);
