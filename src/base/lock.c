#include "base/lock.h"

void lock_take(struct lock *lock)
{
    sigset_t blocked;
    sigset_t before;
    int cancel_state;
    sigfillset(&blocked);
    /* These are raised by the thread's own work, and kill if they are blocked. */
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGSYS);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&lock->mutex);
    lock->signals = before;
    lock->cancel_state = cancel_state;
}

void lock_drop(struct lock *lock)
{
    sigset_t before = lock->signals;
    int cancel_state = lock->cancel_state;
    pthread_mutex_unlock(&lock->mutex);
    pthread_setcancelstate(cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void lock_pause(struct lock *lock, uint64_t ns)
{
    int cancel_state = lock->cancel_state;
    lock->cancel_state = PTHREAD_CANCEL_DISABLE;
    lock_drop(lock);
    sleep_ns(ns);
    lock_take(lock);
    lock->cancel_state = cancel_state;
}
