#include "loader/load.h"

#include <dlfcn.h>
#include <pthread.h>

#include "base/image.h"
#include "loader/enumerate.h"
#include "loader/open.h"

/* Elders are opened first whatever the order, so that the order never decides who is shadowed. */
static void open_once(struct driver *driver, size_t images_before)
{
    if (driver->tried || driver->candidate->verdict != VERDICT_PENDING)
        return;
    driver->tried = true;
    for (struct driver *elder = driver->elder; elder; elder = elder->elder) {
        if (elder->candidate->tier == driver->candidate->tier)
            continue;
        open_once(elder, images_before);
        if (elder->list && elder->candidate->verdict != VERDICT_NO_PLATFORM) {
            candidate_judge(driver->candidate, VERDICT_SHADOWED,
                            keep_format("another copy came first: %s", elder->candidate->path));
            return;
        }
    }
    uint64_t began = driver_begin_step(driver);
    open_driver(driver, images_before);
    driver_end_step(driver, began);
}

static bool claim(struct driver *driver)
{
    return driver->list && !atomic_exchange(&driver->claimed, true);
}

static void enumerate(struct driver *driver)
{
    uint64_t began = driver_begin_step(driver);
    enumerate_platforms(driver);
    driver_end_step(driver, began);
}

/* If the first call came from a constructor under dlopen, the caller holds the dynamic linker's
 * lock, and a driver that needs it here would wait forever. So a worker claims its driver only
 * once it has had that lock; otherwise the caller gets there first. */
static void *worker(void *driver)
{
    Dl_info unused;
    driver_thread = true;
    dladdr(API_ADDRESS(worker), &unused);
    if (claim(driver))
        enumerate(driver);
    return NULL;
}

static bool is_concurrent(const struct driver *driver)
{
    return driver->list && driver->candidate->key[DRIVER_CONCURRENT].number;
}

struct job {
    pthread_t thread;
    bool started; /* a worker was made for it */
    bool outrun;  /* this thread asked the driver */
};

/* This thread keeps the drivers that need it, or else the first. */
static void start_workers(struct driver *const *order, size_t count, struct job *jobs)
{
    bool occupied = false;
    for (size_t i = 0; i < count; i++)
        occupied |= is_concurrent(order[i]) && order[i]->same_thread;
    for (size_t i = 0; i < count; i++) {
        if (!is_concurrent(order[i]) || order[i]->same_thread)
            continue;
        jobs[i].started = occupied && pthread_create(&jobs[i].thread, NULL, worker, order[i]) == 0;
        occupied = true;
    }
}

static void join_workers(const struct job *jobs, size_t count)
{
    struct timespec soon = timespec_of(clock_ns(CLOCK_REALTIME) + 50 * MILLISECOND);
    for (const struct job *job = jobs; job < jobs + count; job++)
        if (job->started && !job->outrun)
            pthread_join(job->thread, NULL);
        else if (job->started && pthread_timedjoin_np(job->thread, NULL, &soon) != 0)
            pthread_detach(job->thread); /* It ends when dlopen returns. */
}

static void enumerate_together(struct driver *const *order, size_t count)
{
    struct job *jobs = calloc(count, sizeof *jobs);
    if (!jobs)
        return;
    start_workers(order, count, jobs);
    for (size_t i = 0; i < count; i++)
        if (is_concurrent(order[i]) && !jobs[i].started && claim(order[i]))
            enumerate(order[i]);
    for (size_t i = 0; i < count; i++) {
        jobs[i].outrun = jobs[i].started && claim(order[i]);
        if (jobs[i].outrun)
            enumerate(order[i]);
    }
    join_workers(jobs, count);
    free(jobs);
}

void load_drivers(struct driver *const *order, size_t count, bool overlap)
{
    size_t images_before = image_count();
    for (size_t i = 0; i < count; i++)
        open_once(order[i], images_before);
    if (overlap && count > 1)
        enumerate_together(order, count);
    for (size_t i = 0; i < count; i++)
        if (claim(order[i]))
            enumerate(order[i]);
    /* A copy that turned out to offer nothing shadows nothing. */
    for (size_t i = 0; i < count; i++)
        if (order[i]->candidate->verdict == VERDICT_SHADOWED) {
            candidate_judge(order[i]->candidate, VERDICT_PENDING, NULL);
            order[i]->tried = false;
            open_once(order[i], images_before);
            if (claim(order[i]))
                enumerate(order[i]);
        }
}

static size_t platforms_of_rank(struct driver *const *order, size_t count, int rank)
{
    size_t platforms = 0;
    for (size_t i = 0; i < count; i++)
        if (order[i]->candidate->rank == rank)
            platforms += order[i]->platform_count;
    return platforms;
}

void load_device_counts(struct driver *const *order, size_t count, struct needs needs)
{
    for (size_t i = 0; i < count; i++) {
        const struct candidate *candidate = order[i]->candidate;
        /* A driver that only the catalogue named is listed only if it has a device. */
        bool needed = needs.counts || candidate->tier == TIER_CATALOGUE ||
                      (needs.sorting && platforms_of_rank(order, count, candidate->rank) > 1);
        if (!needed || !order[i]->platform_count)
            continue;
        uint64_t began = driver_begin_step(order[i]);
        enumerate_device_counts(order[i]);
        driver_end_step(order[i], began);
    }
}
