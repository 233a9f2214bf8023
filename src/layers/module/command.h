/* Any call that enqueues a command, as words (generic.h). */
#pragma once

#include "layers/generic.h"
#include "layers/module/host.h"

#define COMMAND_ROLES (ROLES_COMMAND | API_FLAG(ROLE_FREE))

struct wait_list {
    cl_uint count;
    const cl_event *events;
};

/* A command that has been passed on. */
struct sent {
    enum api_id id;
    uint64_t result;
    cl_int status;
    cl_int *errcode;
    cl_event event;    /* a reference of ours, or NULL */
    bool was_blocking; /* and has not been waited for yet */
};

/* Once, before the rest. */
void command_start(void);
bool command_is(enum api_id id);
/* Whether the fact says that the program can enqueue commands that no layer sees. */
bool command_is_unknown(const struct fact *fact);
/* Of any call: the parameter of that name, or 0. */
uint64_t command_word(enum api_id id, const uint64_t *word, struct api_name name);
/* NULL if the call has none, as for a command buffer. */
cl_command_queue command_queue(enum api_id id, const uint64_t *word);
/* Empty if the program's list is no list. */
struct wait_list command_waits(enum api_id id, const uint64_t *word);
/* Where the program wants the event, or NULL. */
cl_event *command_event_place(enum api_id id, const uint64_t *word);
/* Makes the command wait for these instead, if it has a valid wait list. */
void command_set_waits(enum api_id id, uint64_t *word, struct wait_list list);

/* Passes it on so that it does not block. It has an event if it was blocking or `wants_event`, and
 * the call can give one. */
struct sent command_send(const union layer_table *next, enum api_id id, uint64_t *word,
                         bool wants_event);
/* Waits if it was blocking, releases our event, and returns the call's result. */
uint64_t command_conclude(const union layer_table *next, struct sent sent);
