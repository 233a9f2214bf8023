/* Targets for the files that oclmux writes itself. */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check/check.h"
#include "fuzz.h"
#include "loader/memo.h"
#include "report/listing.h"
#include "report/timeline.h"
#include "report/totals.h"

static int file_of(const void *data, size_t size)
{
    int fd = memfd_create("fuzz", 0);
    file_write_all(fd, data, size);
    return fd;
}

/* Both as it is, and as a plan that has passed the checksum. */
static void fuzz_memo(const uint8_t *data, size_t size)
{
    enum { DRIVERS = 3 };
    FD(fd) = file_of(data, size);
    struct memo memo = {0};
    struct candidate from = {.family = "a"};
    struct driver drivers[DRIVERS] = {{&from}, {&from}, {&from}};
    struct driver *order[DRIVERS];
    memo_read(fd, DRIVERS, &memo);
    memo_has_casualty(fd, SECOND);
    memcpy(&memo.plan, data, SMALLER(size, sizeof memo.plan));
    if (plan_is_valid(&memo.plan, DRIVERS))
        plan_apply(&memo.plan, drivers, order);
}

static void read_every_way(const char *path)
{
    TEXT(out);
    struct recording recording = {.folder = path, .unchecked = true};
    struct listing listing = {.out = &out, .stamped = true, .full = true};
    struct timeline timeline = {.out = &out};
    struct findings findings = {0};
    struct totals totals = {0};
    recording_open(&recording);
    for (const struct event *event; (event = recording_next(&recording)); out.size = 0) {
        if (event->kind == EVENT_END)
            check_death(&findings, event->process, NULL, true);
        check_event(&findings, event);
        const struct span *span = model_update(event);
        totals_event(&totals, event, span);
        listing_event(&listing, event, span);
        timeline_event(&timeline, event, span);
        if (event->kind == EVENT_END)
            model_free(event->process);
    }
    totals_settle(&totals);
    findings_settle(&findings, &(struct strings){0});
    findings_print(&findings, &out, false);
    timeline_end(&timeline);
    listing_free(&listing);
    totals_free(&totals);
    findings_free(&findings);
    recording_close(&recording);
}

static void fuzz_recording(const uint8_t *data, size_t size)
{
    FD(fd) = file_of(data, size);
    read_every_way(keep_format("/proc/self/fd/%d", fd));
}

/* The input as the records of one unsealed chunk, so that mutations are not spent on the schema. */
static void fuzz_records(const uint8_t *data, size_t size)
{
    enum { FIRST = 8 * CHUNK_ALIGN, SIZE = 16 * CHUNK_ALIGN };
    TEXT(schema);
    schema_write(&schema);
    const struct file_header header = {
        FORMAT_MAGIC,
        FORMAT_VERSION,
        .end = FIRST + SIZE,
        .exited = 1,
        .identity = {.word = 8, .first_chunk = FIRST, .schema_size = (uint32_t)schema.size},
    };
    FD(fd) = file_of(&header, sizeof header);
    file_write_all(fd, schema.data, schema.size);
    lseek(fd, FIRST, SEEK_SET);
    file_write_all(fd, &(struct chunk_header){CHUNK_MAGIC, 1, SIZE}, sizeof(struct chunk_header));
    file_write_all(fd, data, SMALLER(size, SIZE / 2));
    if (ftruncate(fd, FIRST + SIZE) == 0)
        read_every_way(keep_format("/proc/self/fd/%d", fd));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *target = env_get("FUZZ_TARGET");
    if (!target || strcmp(target, "records") == 0)
        fuzz_records(data, size);
    else if (strcmp(target, "recording") == 0)
        fuzz_recording(data, size);
    else if (strcmp(target, "memo") == 0)
        fuzz_memo(data, size);
    else
        fuzz_text(target, data, size);
    config_reset();
    return 0;
}
