/* Each queue that launches has a post, which knows the looks that it owes and those on their way.
 * Guards stay changed, so a look may be put off: nothing is missed, and the blame gets wider.
 * For one thread at a time. */
#pragma once

#include "layers/capture/queues.h"
#include "layers/guards/guarded.h"

struct post;

enum urgency {
    IF_AFFORDABLE, /* as the first thousands are, and then as many as take a sixteenth of the time
                    */
    AT_ANY_COST,
};

/* NULL if memory runs out. */
struct post *posts_open(const struct queue *queue);
/* NULL if the queue has none. */
struct post *posts_find(cl_command_queue queue);
/* Before the program's last release of the queue. */
void post_close(struct post *post);

/* Before a launch goes to the driver: the first for each argument with guards, and then the second.
 * The third follows when the driver returns. */
void post_note_argument(struct post *post, struct guarded *guarded, const struct suspect *launch);
void post_begin_launch(struct post *post, const struct suspect *launch, bool is_held);
void post_end_launch(struct post *post);

/* Sends the looks that are owed: by one post, or with NULL by all. */
void posts_look(struct post *only, enum urgency urgency);
/* Takes in the looks that have ended. */
void posts_collect(void);
/* Looks for the last time at this memory, or with NULL at all, and waits for that at most so long.
 * Returns whether nothing is left to see. */
bool posts_settle(const struct guarded *only, uint64_t patience);

/* The program has cancelled a user event, so commands may fail through no fault. */
void posts_note_cancellation(void);
/* In the child of a fork. */
void posts_forget(void);
/* Says once, for the summary, what has no guards. Equal texts must be equal pointers. */
void posts_tell_unguarded(const char *what);
