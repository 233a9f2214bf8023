/* What the command and its worker say to each other. Each message is its size, in a size_t, and
 * then its bytes. Both come from one build, so nothing is converted.
 *
 * The worker answers its start with STEP_READY or STEP_REFUSED. A job is followed by the launch's
 * memory, and answered by STEP_BUILT and then the last step; after STEP_DONE comes the memory
 * again. A refusal may come at any point, and ends the job.
 */
#pragma once

#include "base/map.h"
#include "format/captured.h"

enum { WORKER_SOCKET = 3 };
enum worker_argument { WORKER_LIBRARY = 1, WORKER_WHAT, WORKER_FOLDER, WORKER_ARGUMENTS };
/* For WORKER_WHAT: the device that each launch was captured on. */
#define WORKER_SAME "same"

struct job {
    struct captured_launch launch;
    struct captured_device device;   /* that `launch` points to */
    struct captured_program program; /* without units if the worker has built it before */
    const char *changes;             /* to its build options, or "" */
    bool uses_double;
};

enum job_step {
    STEP_READY,
    STEP_BUILT,
    STEP_DONE,
    STEP_REFUSED, /* this device cannot run it */
    STEP_FAILED,  /* it began, and ended with an error; the worker ends too */
};

struct reply {
    enum job_step step;
    const char *reason;
    const char *device, *platform; /* their names, or "" */
};

/* Turns a message into bytes or back, by the same code. */
struct message {
    struct text bytes;
    bool reading;
    size_t at;
    bool bad; /* the bytes ran out */
    VECTOR(void *) lists;
};

/* When reading, the results point into the message. */
void message_job(struct message *message, struct job *job);
void message_reply(struct message *message, struct reply *reply);
void message_free(struct message *message);
/* Stands for a program as built for one device with those changes. */
uint64_t job_program_key(const struct job *job);
