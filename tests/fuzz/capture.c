/* The target for captured launches: all that compare and extract do with one, short of running it.
 */
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "format/capture_file.h"
#include "fuzz.h"
#include "replay/main_text.h"
#include "replay/shape.h"

enum { LARGEST_MEMORY = 1 << 18 };

/* As if the other device had changed nothing. */
static void describe(const struct replay *replay, struct text *out)
{
    const uint8_t *before = replay_bytes(&replay->before);
    const struct results results = {before, replay_bytes(&replay->after), before};
    main_text_add(out, replay, &results.tolerance);
    FOR_EACH (view, &replay->views) {
        struct difference difference;
        if (!difference_measure(view, &results, &difference))
            continue;
        shape_of_places(&difference, replay->launch, out);
        shape_of_values(&difference, "one", "other", out);
        shape_of_spot(view, &difference.first, out);
        difference_free(&difference);
    }
}

void fuzz_capture(const uint8_t *data, size_t size)
{
    if (!folder_make("captured"))
        abort();
    FD(fd) = open("captured/a-000001" CAPTURE_SUFFIX, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    file_write_all(fd, data, size);
    struct captures captures = {.folder = "captured", .unchecked = true};
    struct replay replay = {0};
    if (captures_open(&captures))
        abort();
    for (const struct captured_launch *launch; (launch = captures_next(&captures));) {
        TEXT(out);
        if (memory_size(launch) <= LARGEST_MEMORY &&
            replay_load(&replay, &captures, launch, &out) && launch->outcome == OUTCOME_DONE)
            describe(&replay, &out);
    }
    replay_free(&replay);
    captures_close(&captures);
}
