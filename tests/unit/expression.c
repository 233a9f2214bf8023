/* The rules that explain errors, and their little language. */
#include "base/keep.h"
#include "check/rules.h"
#include "support/unit.h"

static struct process process;
static struct model model = {.process = &process};
static const struct open_call allocation = {
    .call = {.is = &api_calls[API_clSVMAlloc], .arg = {[2] = {UINT64_MAX - 1, NULL}}}};
static const struct scope scope = {&model, &allocation, 0};

/* The C compiler gives the expected value. */
#define ASSERT_AS_IN_C(expression) \
    ck_assert_str_eq(expression_fill(&scope, "{" #expression "}"), keep_format("%d", expression))

#pragma GCC diagnostic ignored "-Wparentheses"
// NOLINTBEGIN: how these bind is what is tested
START_TEST(operators_bind_as_in_c)
{
    ASSERT_AS_IN_C(2 + 3 * 4 - 1);
    ASSERT_AS_IN_C((2 + 3) * 4);
    ASSERT_AS_IN_C(9 - 3 - 2);
    ASSERT_AS_IN_C(0 == 1 < 0);
    ASSERT_AS_IN_C(3 > 1 + 1);
    ASSERT_AS_IN_C(4 | 2 == 2);
    ASSERT_AS_IN_C(1 | 0 && 0);
    ASSERT_AS_IN_C(1 || 1 && 0);
    ASSERT_AS_IN_C(!0 + 1);
}
END_TEST
// NOLINTEND

START_TEST(functions_mean_what_they_say)
{
    ck_assert_str_eq(expression_fill(&scope, "{has_any(6, 3)}{has_any(4, 3)} "
                                             "{has_several(7, 5)}{has_several(6, 5)} "
                                             "{has_only(4, 5)}{has_only(6, 5)} "
                                             "{is_multiple(12, 4)}{is_multiple(12, 5)} "
                                             "{is_power_of_two(8)}{is_power_of_two(0)} "
                                             "{only_one_given(0, 3)}{only_one_given(2, 3)} "
                                             "{or_else(0, 3)}{or_else(2, 3)} "
                                             "{rounded_up(1000, 64)},{rounded_up(128, 64)}"),
                     "10 10 10 10 10 10 32 1024,128");
}
END_TEST

START_TEST(nothing_is_guessed_and_nothing_wraps)
{
    ck_assert_str_eq(expression_fill(&scope, "{nothing} {1 - 2}"), "? 0");
    ck_assert(expression_holds(&scope, "size + 5 > size && size * 2 > size"));
    ck_assert(expression_holds(&scope, "nothing || CL_MEM_READ_ONLY == 4"));
    ck_assert(!expression_holds(&scope, "!nothing"));
    ck_assert(!expression_holds(&scope, "1 && !has_any(nothing, 1)"));
}
END_TEST

static const char *const malformed[] = {"",   "(1",      "1 +",        "a & b", "a[0",
                                        "a.", "frob(1)", "has_any(1)", "a b"};

START_TEST(malformed_text_is_noticed)
{
    operand_names_t names = {0};
    ck_assert(!expression_names(malformed[_i], &names));
    ck_assert(!expression_names_in_template(keep_format("x {%s} y", malformed[_i]), &names));
    VECTOR_FREE(&names);
}
END_TEST

static bool exists_for(const struct rule *rule, const struct operand_name *name)
{
    for (const struct api_call *call = api_calls; call < api_calls + API_CALLS; call++)
        if (call->count && rule_is_for(rule, call) && operand_exists(call, name))
            return true;
    return false;
}

START_TEST(misspelt_names_are_noticed)
{
    const struct rule rule = {.calls = "clEnqueue*Buffer"};
    ck_assert(exists_for(&rule, &(struct operand_name){"buffer", "size"}));
    ck_assert(!exists_for(&rule, &(struct operand_name){"buffer", "sise"}));
    ck_assert(!exists_for(&rule, &(struct operand_name){"buffer", "built"}));
    ck_assert(!exists_for(&rule, &(struct operand_name){"global", "item"}));
    ck_assert(!exists_for(&rule, &(struct operand_name){"CL_MEM_READ_ONLI"}));
}
END_TEST

START_TEST(each_rule_parses_and_its_names_resolve)
{
    const struct rule *rule = &rules[_i];
    operand_names_t names = {0};
    ck_assert_msg(expression_names(rule->condition, &names), "%s", rule->condition);
    ck_assert_msg(expression_names_in_template(rule->message, &names), "%s", rule->message);
    ck_assert_msg(expression_names_in_template(rule->fix, &names), "%s", rule->fix);
    FOR_EACH (name, &names)
        ck_assert_msg(exists_for(rule, name), "%s.%s in \"%s\"", name->name, name->property,
                      rule->message);
    VECTOR_FREE(&names);
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("expression");
    TCase *tests = tcase_create("expressions");
    tcase_add_test(tests, operators_bind_as_in_c);
    tcase_add_test(tests, functions_mean_what_they_say);
    tcase_add_test(tests, nothing_is_guessed_and_nothing_wraps);
    tcase_add_loop_test(tests, malformed_text_is_noticed, 0, LENGTH(malformed));
    tcase_add_test(tests, misspelt_names_are_noticed);
    tcase_add_loop_test(tests, each_rule_parses_and_its_names_resolve, 0, (int)rule_count);
    suite_add_tcase(suite, tests);
    return suite;
}
