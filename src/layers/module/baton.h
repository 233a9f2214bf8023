/* The right to enqueue, for a layer that needs the queues to itself for a while. It is given up for
 * lost if waiting for it could be a deadlock; the thread then goes on without it. */
#pragma once

#include <pthread.h>

#include "layers/module/command.h"

struct baton {
    pthread_mutex_t mutex;
    atomic_bool is_sending; /* its holder is in a call that a driver may not return from soon */
    _Atomic uint64_t intrusions; /* how often a thread went on without it */
    int cancel_state;
};

#define BATON_FREE \
    { \
        .mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP \
    }

/* False, and an intrusion, if it could not be had: also in a callback or a signal handler that
 * interrupts its holder. */
bool baton_take(struct baton *baton);
/* Without waiting, and without an intrusion. */
bool baton_try(struct baton *baton);
void baton_drop(struct baton *baton);
/* command_send, for the holder. */
struct sent baton_send(struct baton *baton, const union layer_table *next, enum api_id id,
                       uint64_t *word, bool wants_event);
