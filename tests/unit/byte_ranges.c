#include "check/byte_ranges.h"

#include "support/unit.h"

static bool holds(const struct byte_ranges *ranges, uint64_t byte)
{
    for (size_t i = 0; i < RANGES_KEPT; i++)
        if (ranges->range[i].start <= byte && byte < ranges->range[i].end)
            return true;
    return false;
}

/* Each removal makes at most one more range. */
START_TEST(removed_bytes_never_come_back_and_others_stay_while_there_is_room)
{
    enum { BYTES = 100 };
    for (int round = 0; round < 500; round++) {
        struct byte_ranges ranges = {{{0, BYTES}}};
        bool is_gone[BYTES] = {false};
        for (size_t removals = 1; removals < 10; removals++) {
            uint64_t start = unit_random(BYTES);
            const struct byte_range gone = {start, start + unit_random(8)};
            byte_ranges_remove(&ranges, gone);
            for (uint64_t byte = 0; byte < BYTES; byte++) {
                is_gone[byte] |= gone.start <= byte && byte < gone.end;
                if (holds(&ranges, byte) ? is_gone[byte] : !is_gone[byte] && removals < RANGES_KEPT)
                    ck_abort_msg("round %d, byte %d", round, (int)byte);
            }
        }
    }
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("byte_ranges");
    TCase *tests = tcase_create("properties");
    tcase_add_test(tests, removed_bytes_never_come_back_and_others_stay_while_there_is_room);
    suite_add_tcase(suite, tests);
    return suite;
}
