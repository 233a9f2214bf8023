#include "report/histogram.h"
#include "base/common.h"
#include "support/unit.h"

static int ascending(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

START_TEST(quantiles_are_within_two_percent)
{
    static uint64_t values[10000];
    struct histogram histogram = {0};
    for (size_t i = 0; i < LENGTH(values); i++) {
        values[i] = unit_random(0) >> unit_random(64) >> 8;
        histogram_add(&histogram, values[i]);
    }
    qsort(values, LENGTH(values), sizeof *values, ascending);
    for (unsigned percent = 1; percent <= 100; percent++) {
        uint64_t exact = values[percent * LENGTH(values) / 100 - 1];
        uint64_t got = histogram_quantile(&histogram, percent);
        ck_assert_uint_le(LARGER(exact, got) - SMALLER(exact, got), exact / 50);
    }
    histogram_free(&histogram);
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("histogram");
    TCase *tests = tcase_create("properties");
    tcase_add_test(tests, quantiles_are_within_two_percent);
    suite_add_tcase(suite, tests);
    return suite;
}
