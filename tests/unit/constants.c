#include <string.h>

#include "api/constants.h"
#include "support/unit.h"

START_TEST(constants_are_sorted_for_their_search)
{
    for (const struct api_constant *each = api_constants; each < api_constants + api_constant_count;
         each++) {
        ck_assert_ptr_eq(api_constant(each->type, each->value), each);
        ck_assert_ptr_eq(api_constant_named(each->type, api_constant_name(each)), each);
    }
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("constants");
    TCase *tests = tcase_create("table");
    tcase_add_test(tests, constants_are_sorted_for_their_search);
    suite_add_tcase(suite, tests);
    return suite;
}
