#include "layers/capture/scribe.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>

#include "base/file.h"

enum { BUFFERS = 8, RESERVED = 8 << 20 };

static struct job {
    _Alignas(64) uint8_t data[SCRIBE_BUFFER];
    uint64_t offset;
    size_t size;
    int fd;
} jobs[BUFFERS];

static struct scribe {
    bool has_thread;
    sem_t handed, written;
    size_t filling;     /* the index of a job */
    size_t outstanding; /* handed over, and not waited for */
    atomic_int error;
} scribe;

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static void write_job(const struct job *job)
{
    if (!scribe.error && !file_write_harmlessly(job->fd, job->data, job->size))
        scribe.error = errno;
}

static void *serve(void *first)
{
    for (const struct job *job = first;; job = job == &jobs[BUFFERS - 1] ? jobs : job + 1) {
        await(&scribe.handed);
        /* Room that is reserved in bulk is faster to write to. */
        if (job->offset % RESERVED == 0)
            fallocate(job->fd, FALLOC_FL_KEEP_SIZE, (off_t)job->offset, RESERVED);
        write_job(job);
        sem_post(&scribe.written);
    }
    return NULL;
}

static bool start_thread(void)
{
    sigset_t all;
    sigset_t before;
    pthread_t thread;
    sem_init(&scribe.handed, 0, 0);
    sem_init(&scribe.written, 0, 0);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, NULL, serve, &jobs[scribe.filling]) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started && pthread_detach(thread) == 0;
}

uint8_t *scribe_buffer(void)
{
    return jobs[scribe.filling].data;
}

void scribe_hand_over(int fd, uint64_t offset, size_t size)
{
    struct job *job = &jobs[scribe.filling];
    job->fd = fd;
    job->offset = offset;
    job->size = size;
    scribe.has_thread = scribe.has_thread || start_thread();
    if (!scribe.has_thread) { /* as under a limit on tasks */
        write_job(job);
        return;
    }
    sem_post(&scribe.handed);
    scribe.filling = (scribe.filling + 1) % BUFFERS;
    if (scribe.outstanding == BUFFERS - 1)
        await(&scribe.written);
    else
        scribe.outstanding++;
}

int scribe_wait(void)
{
    for (; scribe.outstanding; scribe.outstanding--)
        await(&scribe.written);
    return scribe.error;
}

void scribe_forget(void)
{
    scribe = (struct scribe){0};
}
