/* A lock for rare work inside a host. While it is held, no signal handler runs on the thread and
 * it cannot be cancelled, so a handler that makes an OpenCL call, exits or jumps never meets a lock
 * of its own thread. That costs two system calls. */
#pragma once

#include <pthread.h>
#include <signal.h>

#include "base/common.h"

struct lock {
    pthread_mutex_t mutex;
    sigset_t signals; /* the holder's own mask */
    int cancel_state; /* and state */
};

#define LOCK_FREE \
    { \
        .mutex = PTHREAD_MUTEX_INITIALIZER \
    }

void lock_take(struct lock *lock);
void lock_drop(struct lock *lock);
/* Sleeps without the lock, open to signals, and takes it again. */
void lock_pause(struct lock *lock, uint64_t ns);
