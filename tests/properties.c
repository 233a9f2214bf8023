/* Seeded properties of our own data structures and of the recording format. */
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "format/writer.h"
#include "harness.h"
#include "reader/recording.h"
#include "report/histogram.h"

enum { CALLS = 4000, DEPTH = 3 };

static uint8_t noise[1 << 16];
static struct call made[CALLS]; /* in the order in which they returned */

static uint64_t any_number(void)
{
    return harness_random(0) >> harness_random(64);
}

static struct value any_data(void)
{
    size_t size = (size_t)harness_random(harness_random(300) ? 40 : sizeof noise / 2);
    return harness_random(4) ? (struct value){size, noise + harness_random(sizeof noise / 2)}
                             : (struct value){any_number(), NULL};
}

/* Writes one call, and maybe others inside it. */
static void make_call(struct stream *stream, size_t *count, size_t *begun, unsigned depth)
{
    struct call call = {.id = (uint32_t)harness_random(API_CALLS),
                        .caller = any_number(),
                        .tag = harness_random(2) ? TAG_QUIET : 0};
    call.is = &api_calls[call.id];
    for (size_t i = 0; i < call.is->count; i++)
        call.arg[i] =
            format_has_data(&call.is->param[i]) ? any_data() : (struct value){any_number(), NULL};
    stream_enter(stream, call.is, &call);
    for (++*begun; depth < DEPTH && *begun < CALLS && !harness_random(8);)
        make_call(stream, count, begun, depth + 1);
    call.status = harness_random(4) ? CL_SUCCESS : (cl_int)(uint32_t)any_number();
    call.result = format_has_result(call.is) ? any_number() : 0;
    for (size_t i = 0; i < call.is->count; i++)
        if (format_has_output(&call.is->param[i], call.status))
            call.arg[i] = any_data();
    stream_leave(stream, call.is, &call, ticks_now());
    made[(*count)++] = call;
}

static const char *make_recording(void)
{
    struct stream stream = {.thread = 1};
    struct strings files = {0};
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)harness_random(256);
    writer_start("r", &(struct identity){.rank = -1}, false);
    for (size_t count = 0, begun = 0; count < CALLS;)
        make_call(&stream, &count, &begun, 0);
    writer_close_chunk(&stream);
    ck_assert(folder_list("r", "", &files) && files.count == 1);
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
static size_t read_back(size_t expected_notes)
{
    struct recording recording = {.folder = "r"};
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

TEST(any_calls_read_back_as_they_were_made)
{
    make_recording();
    ck_assert_uint_eq(read_back(0), CALLS);
}

TEST(any_cut_reads_as_a_prefix)
{
    const char *path = make_recording();
    struct stat file;
    size_t before = CALLS;
    ck_assert(stat(path, &file) == 0);
    for (off_t size = file.st_size - 1; size >= 0;
         size -= 1 + (off_t)harness_random((uint64_t)size / 16 + 500)) {
        ck_assert(truncate(path, size) == 0);
        size_t count = read_back(1);
        ck_assert_msg(count <= before && (count || size < 100000), "%zu calls in %jd bytes", count,
                      (intmax_t)size);
        before = count;
    }
}

TEST(the_map_agrees_with_an_array)
{
    uint32_t plain[500];
    struct map map = {0};
    memset(plain, 0xff, sizeof plain);
    for (uint32_t step = 0; step < 50000; step++) {
        uint64_t key = harness_random(LENGTH(plain));
        if (map_get(&map, (key + 1) << 4) != plain[key])
            ck_abort_msg("step %u", step);
        if ((plain[key] = harness_random(2) ? step : MAP_NONE) == MAP_NONE)
            map_remove(&map, (key + 1) << 4);
        else
            map_put(&map, (key + 1) << 4, step);
    }
    map_free(&map);
}

static int ascending(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

TEST(quantiles_are_within_two_percent)
{
    static uint64_t values[10000];
    struct histogram histogram = {0};
    for (size_t i = 0; i < LENGTH(values); i++)
        histogram_add(&histogram, values[i] = any_number() >> 8);
    qsort(values, LENGTH(values), sizeof *values, ascending);
    for (unsigned percent = 1; percent <= 100; percent++) {
        uint64_t exact = values[percent * LENGTH(values) / 100 - 1];
        uint64_t got = histogram_quantile(&histogram, percent);
        ck_assert_uint_le(LARGER(exact, got) - SMALLER(exact, got), exact / 50);
    }
    histogram_free(&histogram);
}

TEST(any_bytes_make_valid_json)
{
    TEXT(all);
    for (int i = 0; i < 2000; i++) {
        char bytes[12] = "";
        for (size_t k = 0; k + 1 < sizeof bytes; k++)
            bytes[k] =
                (char)(harness_random(2) ? 0x80 + harness_random(0x80) : harness_random(256));
        text_json(&all, bytes);
        text_char(&all, '\n');
    }
    FD(fd) = creat("all.json", 0600);
    ck_assert(file_write_all(fd, all.data, all.size));
    PRINTS("iconv -f utf-8 -t utf-16 all.json >/dev/null && jq type all.json | uniq -c | xargs",
           "2000 string\n");
}
