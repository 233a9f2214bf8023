#include "base/build_options.h"
#include "support/unit.h"

static const char *const plain_cases[][2] = {
    {"", ""},
    {" -w\t-D A=1\n-DB ", "-w|-DA=1|-DB"},
    {"-I \"my folder\" -Ia\\ b -D'X=1 + 2'", "-Imy folder|-Ia b|-DX=1 + 2"},
    {"-DQUOTE=\" -w", "-DQUOTE=\"|-w"},
    {"-w -D", "-w|-D"},
};

START_TEST(options_are_split_as_a_compiler_does)
{
    TEXT(all);
    const char *rest = plain_cases[_i][0];
    for (struct build_option option; build_option_next(&rest, &option);) {
        text_str(&all, all.size ? "|" : "");
        build_option_plain(option, &all);
    }
    ck_assert_str_eq(text_get(&all), plain_cases[_i][1]);
}
END_TEST

static const char *const change_cases[][3] = {
    {"-w", "", "-w"},
    {"", "-cl-opt-disable !-w", "-cl-opt-disable"},
    {"-cl-mad-enable -w -cl-mad-enable", "!-cl-mad-enable", "-w"},
    {"-D N=4 -DNN=4 -I \"a b\"", "!-DN -D N=8", "-DNN=4 -I \"a b\" -D N=8"},
    {"-DN=4 -DM=4", "!-D N=4 !-DM=5", "-DM=4"},
    {"-cl-std=CL2.0", "!-cl-std", ""},
};

START_TEST(changes_add_and_remove)
{
    TEXT(changed);
    build_options_change(change_cases[_i][0], change_cases[_i][1], &changed);
    ck_assert_str_eq(text_get(&changed), change_cases[_i][2]);
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("build_options");
    TCase *tests = tcase_create("examples");
    tcase_add_loop_test(tests, options_are_split_as_a_compiler_does, 0, LENGTH(plain_cases));
    tcase_add_loop_test(tests, changes_add_and_remove, 0, LENGTH(change_cases));
    suite_add_tcase(suite, tests);
    return suite;
}
