/* The helper that runs captured launches for the command (replay/worker.h). */
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "base/must.h"
#include "replay/memory.h"
#include "worker/program.h"
#include "worker/run.h"

enum { REUSED_MEMORY = 16 << 20 };

/* Without exit handlers: those of some drivers hang or crash. */
static _Noreturn void leave(void)
{
    _exit(EXIT_SUCCESS);
}

static void receive(void *data, size_t size)
{
    for (char *at = data; size;) {
        ssize_t done = read(WORKER_SOCKET, at, size);
        if (!done || (done < 0 && errno != EINTR))
            leave();
        at += LARGER(done, 0);
        size -= (size_t)LARGER(done, 0);
    }
}

static void transmit(const void *data, size_t size)
{
    if (!file_write_all(WORKER_SOCKET, data, size))
        leave();
}

static void answer(enum job_step step, const struct target *target, struct text *reason)
{
    struct message message = {0};
    struct reply reply = {step, text_get(reason), target ? target->device->name : "",
                          target ? target->platform : ""};
    message_reply(&message, &reply);
    transmit(&message.bytes.size, sizeof message.bytes.size);
    transmit(message.bytes.data, message.bytes.size);
    message_free(&message);
}

static void work(const struct job *job, uint8_t *block, const char *folder)
{
    TEXT(reason);
    TEXT(build_reason);
    const struct target *target = target_for(&job->device, &reason);
    bool is_possible = target && run_is_possible(target, job, &reason);
    cl_program program = is_possible ? program_for(target, job, folder, &build_reason) : NULL;
    if (!program) {
        answer(STEP_REFUSED, target, is_possible ? &build_reason : &reason);
        return;
    }
    answer(STEP_BUILT, target, &reason);
    enum job_step step = run_launch(target, program, &job->launch, block, &reason);
    answer(step, target, &reason);
    if (step == STEP_DONE)
        transmit(block, memory_size(&job->launch));
}

static void serve(const char *folder)
{
    TEXT(block);
    for (;;) {
        struct message message = {.reading = true};
        struct job job = {0};
        size_t size;
        receive(&size, sizeof size);
        must(text_reserve(&message.bytes, size));
        receive(message.bytes.data, size);
        message.bytes.size = size;
        message_job(&message, &job);
        must(text_reserve(&block, memory_size(&job.launch)));
        receive(block.data, memory_size(&job.launch));
        work(&job, (uint8_t *)block.data, folder);
        message_free(&message);
    }
}

int main(int count, char **words)
{
    if (count != WORKER_ARGUMENTS || fcntl(WORKER_SOCKET, F_SETFD, FD_CLOEXEC) != 0) {
        fputs("This is oclmux's helper for running launches again. Try `oclmux compare`.\n",
              stderr);
        return 2;
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* A CPU's buffers come and go with each run, and fresh pages cost more than the kernel. */
    mallopt(M_MMAP_THRESHOLD, REUSED_MEMORY);
    mallopt(M_TRIM_THRESHOLD, 8 * REUSED_MEMORY);
    unsetenv("OCLGRIND_LOG");
    setenv("OCLGRIND_DATA_RACES", "1", 1);
    setenv("OCLGRIND_MAX_ERRORS", "100000", 1);
    TEXT(reason);
    bool loaded = targets_load(words[WORKER_LIBRARY], words[WORKER_WHAT], &reason);
    answer(loaded ? STEP_READY : STEP_REFUSED, NULL, &reason);
    if (loaded)
        serve(words[WORKER_FOLDER]);
    leave();
}
