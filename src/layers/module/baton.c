#include "layers/module/baton.h"

#include "layers/module/patience.h"

#define ROUND (100 * MILLISECOND)
enum { ROUNDS_BEHIND_A_SENDER = 20 };

static bool hold(struct baton *baton)
{
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &baton->cancel_state);
    return true;
}

bool baton_try(struct baton *baton)
{
    return pthread_mutex_trylock(&baton->mutex) == 0 && hold(baton);
}

bool baton_take(struct baton *baton)
{
    if (baton_try(baton))
        return true;
    for (unsigned stuck = 0; stuck < ROUNDS_BEHIND_A_SENDER;) {
        const struct timespec limit = timespec_of(clock_ns(CLOCK_REALTIME) + ROUND);
        int error = pthread_mutex_timedlock(&baton->mutex, &limit);
        if (!error)
            return hold(baton);
        if (error != ETIMEDOUT || patience_in_callback())
            break;
        stuck = baton->is_sending && patience_is_needed() ? stuck + 1 : 0;
    }
    baton->intrusions++;
    return false;
}

void baton_drop(struct baton *baton)
{
    int cancel_state = baton->cancel_state;
    pthread_mutex_unlock(&baton->mutex);
    pthread_setcancelstate(cancel_state, NULL);
}

struct sent baton_send(struct baton *baton, const union layer_table *next, enum api_id id,
                       uint64_t *word, bool wants_event)
{
    baton->is_sending = true;
    const struct sent sent = command_send(next, id, word, wants_event);
    baton->is_sending = false;
    return sent;
}
