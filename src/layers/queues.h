/* The queues whose commands are timed, and the events that we hold for them. */
#pragma once

#include "layers/frame.h"

struct held_event {
    struct held_event *next;
    cl_event event;
    uint64_t number;
    bool shared;  /* the program has it too */
    bool watched; /* by a callback */
};

struct queue_traits {
    bool timed, out_of_order;
    bool forced; /* the program did not ask for profiling */
    bool listed; /* it gave its properties as a list; this one: */
    size_t asked_size;
    cl_queue_properties asked[QUEUE_PROPERTIES_ROOM];
};

void queues_start(void);
void queues_add(cl_command_queue id, const struct queue_traits *traits);
/* NULL unless profiling is on behind the program's back. Valid while the queue exists. */
const struct queue_traits *queues_forced(cl_command_queue id);
/* Whether another command on this queue can be timed. */
bool queues_has_room(cl_command_queue id);
/* Takes over one reference to the event. Returns whether it is time to collect. */
bool queues_hold(cl_command_queue id, const struct held_event *event);
bool queues_shares(cl_event event);
/* Records the times of the commands that are done, and lets their events go. Events keep other
 * objects alive, so if the program is `letting_go` of one, the rest follow as soon as they are
 * done, by a callback. That is avoided otherwise, as it makes some drivers flush. */
void queues_collect(struct tracer *tracer, cl_command_queue finished, bool letting_go);

/* profiling.c */
bool profiling_concerns(const struct api_call *call);
void profiling_before(struct frame *frame);
void profiling_amend(struct frame *frame);
