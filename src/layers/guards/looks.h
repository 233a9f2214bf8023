/* A look is a command behind a launch, which judges guards. It also shows that the queue has got so
 * far, which no event does after a fault.
 *
 * A CPU runs a native kernel that judges and tells at once, as a later launch may end the process.
 * Any other device copies the guards to pinned memory, where they are judged later. */
#pragma once

#include "layers/guards/guarded.h"

enum { SIGHTINGS_LIMIT = 128 };

struct sighting {
    struct guarded *guarded; /* with a reference */
    struct suspects suspects;
    uint8_t *copy; /* of both guards, in the lookout's pages */
};

struct look {
    struct look *later;
    cl_command_queue queue;
    uint64_t number;
    cl_event event;
    size_t count;
    struct sighting sighting[];
};

/* How one queue makes looks. Set the first two, and leave the rest zero. */
struct lookout {
    cl_command_queue queue;
    cl_context context;

    bool is_native, is_out_of_order;
    cl_mem pinned;
    uint8_t *pages;
    size_t pages_taken, pages_given; /* counts, as pages come back in order */
};

void lookout_open(struct lookout *lookout);
void lookout_close(struct lookout *lookout);
/* Enqueues the writing of the guards. */
bool lookout_arm(const struct lookout *lookout, const struct guarded *guarded);
/* Roughly, in nanoseconds of the queue's time. */
uint64_t lookout_cost(const struct lookout *lookout, size_t sightings);
/* Whether a look at so many can be sent now. */
bool lookout_make_room(struct lookout *lookout, size_t sightings);
/* For how many launches there is room for one look. It grows as the program gets ahead. */
uint64_t lookout_stride(const struct lookout *lookout);
/* Enqueues it behind all earlier commands, and gives it its event. False if the driver refuses. */
bool lookout_send(struct lookout *lookout, struct look *look);
/* Whether a look whose event has failed was made all the same. */
bool lookout_has_seen(const struct lookout *lookout, const struct look *look);
/* For each look that was sent, in order, once it has ended: judges what it saw, if `has_seen`, and
 * tells of its end. Otherwise it only takes back its pages. */
void lookout_conclude(struct lookout *lookout, struct look *look, bool has_seen);
