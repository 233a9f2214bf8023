/* The little language of the rules that explain errors. */
#include "check/expression.h"
#include "support/unit.h"

START_TEST(rule_expressions_follow_c_and_never_guess)
{
    struct process process = {0};
    struct open_call open = {
        .call = {.is = &api_calls[API_clSVMAlloc], .arg = {[2] = {UINT64_MAX - 1, NULL}}}};
    const struct scope scope = {&(struct model){.process = &process}, &open, 0};
    ck_assert_str_eq(
        expression_fill(&scope, "{2 + 3 * 4 - 1} {(7 + 1) % 5} {6 & 4 - 1} {!0 == 1} {nothing}"),
        "13 3 2 1 ?");
    ck_assert(expression_holds(&scope, "size + 5 > size && (nothing || CL_MEM_READ_ONLY == 4)"));
    ck_assert(!expression_holds(&scope, "!nothing") &&
              !expression_holds(&scope, "1 && nothing > 0"));
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("expression");
    TCase *tests = tcase_create("expressions");
    tcase_add_test(tests, rule_expressions_follow_c_and_never_guess);
    suite_add_tcase(suite, tests);
    return suite;
}
