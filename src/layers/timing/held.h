/* The events that we hold until their commands' times can be read.
 *
 * Asking about a running command makes some drivers flush or enqueue a marker, and so does a
 * callback. So times are collected when the program itself waits, and callbacks are used only once
 * it lets go of something that our events may keep alive. */
#pragma once

#include "layers/registry.h"

struct held_list {
    struct held *first, *last;
};

/* One queue's events. It starts as all zeros. */
struct held_queue {
    struct held_list watched; /* by a callback; they are older than the others */
    struct held_list unwatched;
    _Atomic size_t count;
    atomic_bool out_of_order;
    bool is_listed;
    struct held_queue *next;
};

/* Why times are collected. */
struct occasion {
    const struct held_queue *drained; /* the program has just seen all of this one end; or NULL */
    bool letting_go;                  /* it has released an object */
    bool failure;                     /* it has cancelled a command, or seen one fail */
};

/* `owner` is the layer for whom events get an attachment. */
void held_start(const struct layer *owner);
/* False once the queue has too many, and in the child of a fork. */
bool held_has_room(const struct held_queue *queue);
/* Takes over one reference to the event of the command that is being enqueued, and tells the chain
 * its number. `shared` says that the program has the event too. Returns whether it is time to
 * collect. */
bool held_add(struct held_queue *queue, cl_event event, bool shared);
/* Whether one of the references to this event of the program's is ours. */
bool held_shares(cl_event event);
/* Tells the times of the commands that are done, and lets their events go. If there is any event to
 * look at, it first settles the call `settled`, unless that is API_CALLS. */
void held_collect(enum api_id settled, struct occasion occasion);
