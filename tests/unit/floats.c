#include "base/floats.h"

#include <math.h>

#include "support/unit.h"

static const char *text_of(struct text *text, double value, bool is_single)
{
    text->size = 0;
    floats_add(text, value, is_single);
    return text_get(text);
}

START_TEST(usual_values_are_short)
{
    TEXT(text);
    ck_assert_str_eq(text_of(&text, 0.25, true), "0.25");
    ck_assert_str_eq(text_of(&text, -0.1F, true), "-0.1");
    ck_assert_str_eq(text_of(&text, (float)0.1, false), "0.10000000149011612");
    ck_assert_str_eq(text_of(&text, -0.0, false), "-0");
    ck_assert_str_eq(text_of(&text, 5e6, false), "5000000");
    ck_assert_str_eq(text_of(&text, 1e-30F, true), "1e-30");
    ck_assert_str_eq(text_of(&text, INFINITY, true), "inf");
}
END_TEST

START_TEST(any_value_reads_back)
{
    TEXT(text);
    for (int i = 0; i < 20000; i++) {
        double value = (double)(unit_random(0) >> unit_random(64));
        for (uint64_t k = unit_random(24); k; k--)
            value /= 10;
        ck_assert(strtod(text_of(&text, value, false), NULL) == value);
        ck_assert(strtof(text_of(&text, (float)value, true), NULL) == (float)value);
    }
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("floats");
    TCase *tests = tcase_create("properties");
    tcase_add_test(tests, usual_values_are_short);
    tcase_add_test(tests, any_value_reads_back);
    suite_add_tcase(suite, tests);
    return suite;
}
