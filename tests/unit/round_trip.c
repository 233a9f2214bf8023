/* What the writer is given, the reader gives back. */
#include <unistd.h>

#include "base/file.h"
#include "format/stream.h"
#include "reader/recording.h"
#include "support/unit.h"

enum { CALLS = 4000, DEPTH = 3 };

static uint8_t noise[1 << 16];
static struct call made[CALLS]; /* in the order in which they returned */

static uint64_t any_number(void)
{
    return unit_random(0) >> unit_random(64);
}

static struct value any_data(void)
{
    size_t size = (size_t)unit_random(unit_random(300) ? 40 : sizeof noise / 2);
    return unit_random(4) ? (struct value){size, noise + unit_random(sizeof noise / 2)}
                          : (struct value){any_number(), NULL};
}

/* Writes one call, and maybe others inside it. */
static void make_call(struct stream *stream, size_t *count, size_t *begun, unsigned depth)
{
    struct call call = {.id = (uint32_t)unit_random(API_CALLS),
                        .caller = any_number(),
                        .tag = unit_random(2) ? TAG_QUIET : 0};
    call.is = &api_calls[call.id];
    for (size_t i = 0; i < call.is->count; i++)
        call.arg[i] =
            format_has_data(&call.is->param[i]) ? any_data() : (struct value){any_number(), NULL};
    stream_enter(stream, call.is, &call);
    for (++*begun; depth < DEPTH && *begun < CALLS && !unit_random(8);)
        make_call(stream, count, begun, depth + 1);
    call.status = unit_random(4) ? CL_SUCCESS : (cl_int)(uint32_t)any_number();
    call.result = format_has_result(call.is) ? any_number() : 0;
    for (size_t i = 0; i < call.is->count; i++)
        if (format_has_output(&call.is->param[i], call.status))
            call.arg[i] = any_data();
    stream_leave(stream, call.is, &call, ticks_now());
    made[(*count)++] = call;
}

static const char *make_recording(const char *folder)
{
    struct stream stream = {.thread = 1};
    struct strings files = {0};
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)unit_random(256);
    writer_start(folder, &(struct identity){.rank = -1}, false);
    for (size_t count = 0, begun = 0; count < CALLS;)
        make_call(&stream, &count, &begun, 0);
    writer_close_chunk(&stream.chunk);
    ck_assert(folder_list(folder, "", &files) && files.count == 1);
    return files.item[0];
}

static bool are_equal(const struct call *a, const struct call *b)
{
    bool equal = !strcmp(a->is->name, b->is->name) && a->caller == b->caller && a->tag == b->tag &&
                 a->status == b->status && a->result == b->result;
    for (size_t i = 0; equal && i < a->is->count; i++)
        equal =
            a->arg[i].number == b->arg[i].number && !a->arg[i].data == !b->arg[i].data &&
            (!a->arg[i].data || !memcmp(a->arg[i].data, b->arg[i].data, value_size(&a->arg[i])));
    return equal;
}

/* Returns how many calls there are, all of which must be the first ones made. */
static size_t read_back(const char *folder, size_t expected_notes)
{
    struct recording recording = {.folder = folder};
    size_t count = 0;
    uint64_t time = 0;
    bool good = true;
    recording_open(&recording);
    for (const struct event *event; good && (event = recording_next(&recording)); time = event->ns)
        good =
            event->ns >= time && (event->kind != EVENT_LEAVE ||
                                  (count < CALLS && are_equal(&made[count++], &event->open->call)));
    ck_assert_msg(good, "call %zu differs", count);
    ck_assert_uint_eq(recording.notes.count, expected_notes);
    recording_close(&recording);
    return count;
}

START_TEST(any_calls_read_back_as_they_were_made)
{
    make_recording("whole");
    ck_assert_uint_eq(read_back("whole", 0), CALLS);
}
END_TEST

START_TEST(any_cut_reads_as_a_prefix)
{
    const char *path = make_recording("cut");
    struct stat file;
    size_t before = CALLS;
    ck_assert(stat(path, &file) == 0);
    for (off_t size = file.st_size - 1; size >= 0;
         size -= 1 + (off_t)unit_random((uint64_t)size / 16 + 500)) {
        ck_assert(truncate(path, size) == 0);
        size_t count = read_back("cut", 1);
        ck_assert_msg(count <= before && (count || size < 100000), "%zu calls in %jd bytes", count,
                      (intmax_t)size);
        before = count;
    }
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("round_trip");
    TCase *tests = tcase_create("properties");
    tcase_add_test(tests, any_calls_read_back_as_they_were_made);
    tcase_add_test(tests, any_cut_reads_as_a_prefix);
    suite_add_tcase(suite, tests);
    return suite;
}
