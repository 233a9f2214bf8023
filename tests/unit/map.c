#include <string.h>

#include "base/common.h"
#include "base/map.h"
#include "support/unit.h"

START_TEST(the_map_agrees_with_an_array)
{
    uint32_t plain[500];
    struct map map = {0};
    memset(plain, 0xff, sizeof plain);
    for (uint32_t step = 0; step < 50000; step++) {
        uint64_t key = unit_random(LENGTH(plain));
        if (map_get(&map, (key + 1) << 4) != plain[key])
            ck_abort_msg("step %u", step);
        if ((plain[key] = unit_random(2) ? step : MAP_NONE) == MAP_NONE)
            map_remove(&map, (key + 1) << 4);
        else
            map_put(&map, (key + 1) << 4, step);
    }
    map_free(&map);
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("map");
    TCase *tests = tcase_create("properties");
    tcase_add_test(tests, the_map_agrees_with_an_array);
    suite_add_tcase(suite, tests);
    return suite;
}
