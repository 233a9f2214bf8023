#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

uint64_t unit_random(uint64_t below)
{
    static uint64_t state = 2027;
    state = state * UINT64_C(6364136223846793005) + 1442695040888963407;
    uint64_t value = (state ^ state >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return below ? (value >> 16) % below : value;
}

int main(void)
{
    /* tests/run removes $SCRATCH. */
    const char *scratch = getenv("SCRATCH");
    char folder[] = "oclmux-unit-XXXXXX";
    if (chdir(scratch ? scratch : "/tmp") != 0 || !mkdtemp(folder) || chdir(folder) != 0) {
        perror("cannot make a folder to work in");
        return EXIT_FAILURE;
    }
    /* Check's 4 seconds are too few on a busy machine or under an emulator. */
    setenv("CK_DEFAULT_TIMEOUT", "120", 0);
    SRunner *runner = srunner_create(unit_suite());
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
