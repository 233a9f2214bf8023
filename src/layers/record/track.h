/* A stream and all that goes with it, owned by one thread at a time. Ended threads pass theirs on.
 *
 * A thread takes its track to write, and gives it back before it calls the driver. A signal handler
 * that finds it taken gets a spare one. Calls and writes that were left by a jump are noticed by
 * their place on the stack, at the thread's next call. */
#pragma once

#include "layers/observe.h"
#include "layers/record/callers.h"

enum { PLACES_KEPT = 32 };

/* A running function's frame. While that lasts, it holds the same return address. */
struct place {
    const struct stack_link *link;
    uintptr_t address;
};
#define PLACE_HERE \
    ((struct place){__builtin_frame_address(0), (uintptr_t)__builtin_return_address(0)})

struct track {
    struct stream stream;
    struct place writer; /* of whoever has taken it; otherwise its link is NULL */
    size_t depth;        /* calls that have been entered and not left */
    struct place open[PLACES_KEPT];
    struct callers callers;
    struct observer observer;
    struct track *spare; /* for a signal handler that interrupts the writer */
    struct track *next, *next_idle;
};

extern THREAD_LOCAL struct track *track_own;

void tracks_start(void);
/* Closes the chunks that no running thread writes to. */
void tracks_finish(void);

struct track *track_find_free(struct place here);
bool track_unwind_to(struct track *track, size_t depth);

/* The fences keep the writes, as a signal handler sees them, between taking and giving. */
ALWAYS_INLINE void track_mark_taken(struct track *track, struct place here)
{
    track->writer.address = here.address;
    atomic_signal_fence(memory_order_seq_cst);
    track->writer.link = here.link;
    atomic_signal_fence(memory_order_seq_cst);
}

ALWAYS_INLINE void track_give(struct track *track)
{
    atomic_signal_fence(memory_order_seq_cst);
    track->writer.link = NULL;
}

/* NULL if memory runs out. */
ALWAYS_INLINE struct track *track_take(struct place here)
{
    struct track *track = track_own;
    if (UNLIKELY(!track || track->writer.link || track->depth))
        return track_find_free(here);
    track_mark_taken(track, here);
    return track;
}

/* Notes that a call was entered at `here`. Returns the depth to return to. */
ALWAYS_INLINE size_t track_open(struct track *track, struct place here)
{
    if (LIKELY(track->depth < PLACES_KEPT))
        track->open[track->depth] = here;
    return track->depth++;
}

/* Takes the track again as that call returns. False if the call was given up for lost, as can
 * happen to a program that switches stacks; the track is taken all the same. */
ALWAYS_INLINE bool track_close(struct track *track, struct place here, size_t depth)
{
    if (UNLIKELY(track->writer.link)) /* A callback's call was left by a jump as it wrote. */
        stream_break(&track->stream);
    track_mark_taken(track, here);
    if (UNLIKELY(track->depth != depth + 1) && !track_unwind_to(track, depth + 1))
        return false;
    track->depth = depth;
    return true;
}
