#include "layers/record/track.h"

#include "base/lock.h"
#include "base/process.h"

THREAD_LOCAL struct track *track_own;

static struct lock lock = LOCK_FREE;
static pthread_key_t key;
static bool has_key;
static struct track *all, *idle;

static void assign(struct track *track)
{
    track->stream.thread = process_thread_id();
    track->stream.clock_due = 0;
    track->observer = (struct observer){0};
}

/* Puts a track in `*owner`, unless a signal handler has just done so. */
static void adopt(struct track **owner)
{
    KEEP_ERRNO;
    lock_take(&lock);
    if (!*owner && idle) {
        *owner = idle;
        idle = idle->next_idle;
    } else if (!*owner && (*owner = keep_alloc(sizeof **owner))) {
        (*owner)->next = all;
        all = *owner;
    }
    if (*owner)
        assign(*owner);
    if (has_key)
        pthread_setspecific(key, track_own);
    lock_drop(&lock);
}

static void make_idle(struct track *track)
{
    track->writer.link = NULL;
    track->depth = 0;
    track->spare = NULL;
    track->next_idle = idle;
    idle = track;
}

bool track_unwind_to(struct track *track, size_t depth)
{
    for (; track->depth > depth; track->depth--)
        stream_fact(&track->stream, &(struct fact){.key = FACT_ABANDONED}, ticks_now());
    return track->depth == depth;
}

static bool is_on_signal_stack(const struct stack_link *link)
{
    KEEP_ERRNO;
    stack_t stack;
    return sigaltstack(NULL, &stack) == 0 &&
           (uintptr_t)link - (uintptr_t)stack.ss_sp < stack.ss_size;
}

/* Stacks grow downwards, so whatever is running now lies below every frame that still lasts. */
__attribute__((no_sanitize_address)) static bool is_gone(struct track *track, struct place old,
                                                         struct place here)
{
    if ((uintptr_t)here.link >= (uintptr_t)old.link)
        return is_on_signal_stack(old.link) || !is_on_signal_stack(here.link);
    return pages_readable(&track->observer.pages, (const uint8_t *)old.link, sizeof *old.link) <
               sizeof *old.link ||
           old.link->address != old.address;
}

struct track *track_find_free(struct place here)
{
    struct track **owner = &track_own;
    while (*owner && (*owner)->writer.link && !is_gone(*owner, (*owner)->writer, here))
        owner = &(*owner)->spare;
    if (!*owner)
        adopt(owner);
    struct track *track = *owner;
    if (!track)
        return NULL;
    if (track->writer.link)
        stream_break(&track->stream);
    track_mark_taken(track, here);
    size_t lasting = SMALLER(track->depth, PLACES_KEPT);
    while (lasting && is_gone(track, track->open[lasting - 1], here))
        lasting--;
    if (lasting < PLACES_KEPT)
        track_unwind_to(track, lasting);
    return track;
}

/* A thread may end inside a callback. */
static void pass_on(void *own UNUSED)
{
    struct track *track = track_take(PLACE_HERE);
    if (track)
        track_unwind_to(track, 0);
    lock_take(&lock);
    while ((track = track_own)) {
        track_own = track->spare;
        make_idle(track);
    }
    pthread_setspecific(key, NULL);
    lock_drop(&lock);
}

static bool is_own(const struct track *track)
{
    const struct track *own = track_own;
    while (own && own != track)
        own = own->spare;
    return own;
}

static void before_fork(void)
{
    lock_take(&lock);
}

static void in_parent(void)
{
    lock_drop(&lock);
}

static void in_child(void)
{
    KEEP_ERRNO;
    idle = NULL;
    for (struct track *each = all; each; each = each->next) {
        writer_forget_chunk(&each->stream.chunk);
        each->stream = (struct stream){0};
        each->callers = (struct callers){0};
        if (is_own(each))
            assign(each);
        else
            make_idle(each);
    }
    lock_drop(&lock);
}

void tracks_start(void)
{
    has_key = pthread_key_create(&key, pass_on) == 0;
    pthread_atfork(before_fork, in_parent, in_child);
}

/* If the program exits from a signal handler, a record may be half written. */
void tracks_finish(void)
{
    lock_take(&lock);
    for (struct track *each = idle; each; each = each->next_idle)
        writer_close_chunk(&each->stream.chunk);
    for (struct track *each = track_own; each; each = each->spare)
        if (!each->writer.link)
            writer_close_chunk(&each->stream.chunk);
    lock_drop(&lock);
}
