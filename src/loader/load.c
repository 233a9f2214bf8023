/* The order and the overlap of drivers' start-up. The library and its trial both run this. */
#include <dlfcn.h>
#include <pthread.h>

#include "base/image.h"
#include "loader/driver.h"

THREAD_LOCAL bool driver_thread;

static uint64_t begin_step(struct driver *driver)
{
    uint64_t now = now_ns();
    if (driver->busy)
        *driver->busy = now;
    return now;
}

static void end_step(struct driver *driver, uint64_t began)
{
    driver->load_ns += now_ns() - began;
    if (driver->busy)
        *driver->busy = 0;
}

/* Elders are opened first whatever the order, so that the order never decides who is shadowed. */
static void open_once(struct driver *driver, size_t images_before)
{
    if (driver->tried || driver->from->verdict != VERDICT_PENDING)
        return;
    driver->tried = true;
    for (struct driver *elder = driver->elder; elder; elder = elder->elder) {
        if (elder->from->step == driver->from->step)
            continue;
        open_once(elder, images_before);
        if (elder->list && elder->from->verdict != VERDICT_NO_PLATFORM) {
            candidate_judge(driver->from, VERDICT_SHADOWED,
                            keep_format("another copy came first: %s", elder->from->path));
            return;
        }
    }
    uint64_t began = begin_step(driver);
    driver_open(driver, images_before);
    end_step(driver, began);
}

static bool claim(struct driver *driver)
{
    return driver->list && !atomic_exchange(&driver->claimed, true);
}

static void enumerate(struct driver *driver)
{
    uint64_t began = begin_step(driver);
    driver_enumerate(driver);
    end_step(driver, began);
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
    return driver->list && driver->from->key[DRIVER_CONCURRENT].number;
}

static void enumerate_together(struct driver *const *order, size_t count)
{
    struct {
        pthread_t thread;
        bool started, outrun;
    } *job = calloc(count, sizeof *job);
    bool first = true;
    for (size_t i = 0; job && i < count; i++)
        if (is_concurrent(order[i])) {
            job[i].started = !first && pthread_create(&job[i].thread, NULL, worker, order[i]) == 0;
            first = false;
        }
    for (size_t i = 0; job && i < count; i++)
        if (is_concurrent(order[i]) && (job[i].outrun = claim(order[i])))
            enumerate(order[i]);
    struct timespec soon = timespec_of(clock_ns(CLOCK_REALTIME) + 50 * MILLISECOND);
    for (size_t i = 0; job && i < count; i++)
        if (job[i].started && !job[i].outrun)
            pthread_join(job[i].thread, NULL);
        else if (job[i].started && pthread_timedjoin_np(job[i].thread, NULL, &soon) != 0)
            pthread_detach(job[i].thread); /* It ends when dlopen returns. */
    free(job);
}

void drivers_load(struct driver *const *order, size_t count, bool overlap)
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
        if (order[i]->from->verdict == VERDICT_SHADOWED) {
            candidate_judge(order[i]->from, VERDICT_PENDING, NULL);
            order[i]->tried = false;
            open_once(order[i], images_before);
            if (claim(order[i]))
                enumerate(order[i]);
        }
}

void driver_count_devices(struct driver *driver)
{
    uint64_t began = begin_step(driver);
    for (size_t i = 0; i < driver->platform_count; i++) {
        struct platform *platform = &driver->platform[i];
        const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_ALL};
        cl_uint *counts[] = {&platform->gpus, &platform->cpus, &platform->total};
        for (size_t t = 0; t < LENGTH(types); t++)
            if (platform->table->clGetDeviceIDs(platform->id, types[t], 0, NULL, counts[t]) !=
                CL_SUCCESS)
                *counts[t] = 0;
        platform->awake = true;
    }
    end_step(driver, began);
}
