#include "layers/tracer.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "format/writer.h"

THREAD_LOCAL struct tracer *tracer_own;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t key;
static bool has_key;
static struct tracer *all, *idle;

static void pass_on(void *own)
{
    struct tracer *tracer = own;
    tracer_own = NULL;
    pthread_mutex_lock(&lock);
    tracer->next_idle = idle;
    idle = tracer;
    pthread_mutex_unlock(&lock);
}

static void assign(struct tracer *tracer)
{
    tracer->stream.thread = process_thread_id();
    tracer->stream.clock_due = 0;
    tracer->random = hash_number(now_ns(), (uint64_t)tracer->stream.thread);
    memset(tracer->readable, 0, sizeof tracer->readable);
}

struct tracer *tracer_adopt(void)
{
    int error = errno;
    pthread_mutex_lock(&lock);
    struct tracer *tracer = idle;
    if (tracer) {
        idle = tracer->next_idle;
    } else if ((tracer = keep_alloc(sizeof *tracer))) {
        tracer->next = all;
        all = tracer;
    }
    pthread_mutex_unlock(&lock);
    if (tracer)
        assign(tracer);
    if (has_key)
        pthread_setspecific(key, tracer);
    errno = error;
    return tracer_own = tracer;
}

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
    writer_lock();
}

static void after_fork(void)
{
    writer_unlock();
    pthread_mutex_unlock(&lock);
}

static void in_child(void)
{
    int error = errno;
    idle = NULL;
    for (struct tracer *each = all; each; each = each->next) {
        writer_drop_stream(&each->stream);
        each->caller = (struct image){0};
        each->module_count = 0;
        if (each == tracer_own) {
            assign(each);
        } else {
            each->next_idle = idle;
            idle = each;
        }
    }
    writer_drop_file();
    after_fork();
    errno = error;
}

void tracer_start(void)
{
    has_key = pthread_key_create(&key, pass_on) == 0;
    pthread_atfork(before_fork, after_fork, in_child);
}

void tracer_finish(void)
{
    if (pthread_mutex_trylock(&lock) == 0) {
        for (struct tracer *each = idle; each; each = each->next_idle)
            writer_close_chunk(&each->stream);
        pthread_mutex_unlock(&lock);
    }
    if (tracer_own)
        writer_close_chunk(&tracer_own->stream);
    writer_mark_exit();
}

static void describe_module(struct tracer *tracer, const struct image *image, uint64_t ticks)
{
    char real[PATH_MAX];
    const char *path = *image->path ? image->path : "/proc/self/exe";
    struct stat file = {0};
    if (realpath(path, real))
        path = real;
    stat(path, &file);
    const struct module_fact module = {image->bias, (uint64_t)file.st_mtime};
    TEXT(data);
    text_add(&data, &module, sizeof module);
    text_str(&data, path);
    const struct fact fact = {
        image->start, FACT_MODULE, image->end, {data.size, (const uint8_t *)data.data}};
    stream_fact(&tracer->stream, &fact, ticks);
}

void tracer_meet_caller(struct tracer *tracer, uintptr_t address, uint64_t ticks)
{
    for (size_t i = 0; i < SMALLER(tracer->module_count, MODULES_KNOWN); i++)
        if (image_holds(&tracer->modules[i], address)) {
            tracer->caller = tracer->modules[i];
            return;
        }
    int error = errno;
    if (image_at(address, &tracer->caller)) {
        describe_module(tracer, &tracer->caller, ticks);
    } else { /* Generated code: remember its neighbourhood. */
        tracer->caller.start = address & ~(uintptr_t)0xffff;
        tracer->caller.end = tracer->caller.start + 0x10000;
    }
    tracer->modules[tracer->module_count++ % MODULES_KNOWN] = tracer->caller;
    errno = error;
}

/* Waking and moving no waiters does nothing but compare a word, which the kernel reads safely. */
static bool page_is_readable(struct tracer *tracer, const uint8_t *data, size_t offset)
{
    uintptr_t address = (uintptr_t)data + offset;
    uintptr_t page = address >> PAGE_BITS;
    /* A wrong size may reach into a page that has been unmapped since we knew it. */
    if (!offset && tracer->readable[page % PAGES_KNOWN] == page + 1)
        return true;
    int error = errno;
    uint32_t other = 0;
    bool readable = syscall(SYS_futex, address & ~(uintptr_t)3, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0,
                            &other, 0) >= 0 ||
                    errno != EFAULT;
    errno = error;
    if (readable)
        tracer->readable[page % PAGES_KNOWN] = page + 1;
    return readable;
}

static size_t rest_of_page(const uint8_t *data)
{
    return ((size_t)1 << PAGE_BITS) - (uintptr_t)data % (1 << PAGE_BITS);
}

size_t tracer_probe(struct tracer *tracer, const uint8_t *data, size_t size)
{
    size_t good = 0;
    while (good < size && page_is_readable(tracer, data, good))
        good += rest_of_page(data + good);
    return SMALLER(good, size);
}

size_t tracer_string_length(struct tracer *tracer, const uint8_t *string, size_t limit)
{
    size_t length = 0;
    while (length < limit && page_is_readable(tracer, string, length)) {
        size_t room = rest_of_page(string + length);
        size_t found = strnlen((const char *)string + length, room);
        length += found;
        if (found < room)
            break;
    }
    return SMALLER(length, limit);
}
