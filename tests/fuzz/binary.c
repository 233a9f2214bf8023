/* Targets for the files that oclmux writes itself. */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check/output.h"
#include "format/describe.h"
#include "fuzz.h"
#include "report/listing.h"
#include "report/report.h"
#include "report/timeline.h"
#include "trial/marks.h"
#include "trial/memo.h"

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
    struct candidate candidate = {.family = "a", .path = "a"};
    struct driver drivers[DRIVERS] = {{&candidate}, {&candidate}, {&candidate}};
    struct driver *order[DRIVERS];
    memo_read(fd, 0, DRIVERS, &memo);
    marks_survey(fd, (struct program){0}, drivers, DRIVERS, SECOND);
    memcpy(&memo.plan, data, SMALLER(size, sizeof memo.plan));
    if (plan_is_valid(&memo.plan, DRIVERS))
        plan_apply(&memo.plan, drivers, order);
}

struct readers {
    struct text out;
    struct listing listing;
    struct timeline timeline;
    struct report report;
};

static void take(void *consumer, const struct step *step)
{
    struct readers *readers = consumer;
    if (step->event->kind == EVENT_END)
        check_death(&readers->report.check, step->event->process, NULL, true);
    report_take(&readers->report, step);
    listing_take(&readers->listing, step);
    timeline_take(&readers->timeline, step);
    readers->out.size = 0;
}

static void read_every_way(const char *path)
{
    struct recording recording = {.folder = path, .unchecked = true};
    struct readers readers = {
        .listing = {.recording = &recording, .out = &readers.out, .stamped = true, .full = true},
        .timeline = {.recording = &recording, .out = &readers.out},
        .report = {.recording = &recording, .totals.window.to = UINT64_MAX},
    };
    recording_open(&recording);
    loop_run(&(struct loop){&recording, DETAIL_ALL, &readers, take});
    report_settle(&readers.report, &(struct strings){0});
    findings_print(&readers.report.check.findings, &readers.out, false);
    timeline_end(&readers.timeline);
    listing_free(&readers.listing);
    report_free(&readers.report);
    text_free(&readers.out);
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
    describe_calls(&schema);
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
    if (target && strcmp(target, "capture") == 0) {
        fuzz_capture(data, size);
        return 0; /* What was read of each program stays kept. */
    }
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
