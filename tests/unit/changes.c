#include "report/changes.h"
#include "support/unit.h"

#define US (MILLISECOND / 1000)
#define MS MILLISECOND

/* So many times, all but the last of the usual length. */
struct run {
    uint64_t count, usual, last;
};

static const struct {
    struct run before, after;
    enum verdict_on_change verdict;
} cases[] = {
    {{100, MS, MS}, {100, MS + 50 * US, MS}, WITHIN_NOISE},
    {{100, MS, MS}, {100, MS + 300 * US, MS}, SLOWER},
    {{100, MS, MS}, {50, MS, MS}, FASTER},
    {{100, 10, 10}, {100, 100, 100}, WITHIN_NOISE},
    {{1, 0, MS}, {1, 0, MS + 300 * US}, WITHIN_NOISE},
    {{1, 0, MS}, {1, 0, MS + 900 * US}, SLOWER},
    {{100, US, US}, {100, US, 300 * US}, WITHIN_NOISE},
    {{100, US, US}, {100, US, 5 * MS}, OUTLIERS},
};

static struct histogram times[2];

static struct measure measure(struct run run, struct histogram *into)
{
    *into = (struct histogram){0};
    for (uint64_t i = 1; i <= run.count; i++)
        histogram_add(into, i < run.count ? run.usual : run.last);
    return (struct measure){into->count, into->total, into};
}

START_TEST(noise_is_told_from_change)
{
    const struct measure before = measure(cases[_i].before, &times[0]);
    const struct measure after = measure(cases[_i].after, &times[1]);
    ck_assert_int_eq(changes_judge(&before, &after), cases[_i].verdict);
    histogram_free(&times[0]);
    histogram_free(&times[1]);
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("changes");
    TCase *tests = tcase_create("verdicts");
    tcase_add_loop_test(tests, noise_is_told_from_change, 0, LENGTH(cases));
    suite_add_tcase(suite, tests);
    return suite;
}
