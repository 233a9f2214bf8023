/* Tests run shell commands in a fresh folder, against the staged tree.
 *
 * There, $TREE is that tree, $LIB its library, $BUILT the folder of the test programs and $SOURCE
 * that of the tests. Drivers come only from the folder v, and $HOME is the fresh folder itself.
 * prelude.sh defines `mock` and other helpers.
 */
#pragma once

#include <check.h>

#include "base/keep.h"

struct test {
    const char *suite, *tags;
    const TTest *const *run;
    struct test *next;
};

void harness_add(struct test *test);

/* Tags say what a test needs: `real` drivers, `mpi`, libdw for source `lines`, to be `root`, a
 * `native` run without an emulator, or a `plain` build for this machine without a sanitizer. */
#define TEST_IF(name, tags) \
    static const TTest *name##_test; \
    __attribute__((constructor)) static void add_##name(void); \
    static void name##_body(void); \
    START_TEST(name) \
    { \
        name##_body(); \
    } \
    END_TEST \
    static void add_##name(void) \
    { \
        static struct test test = {__FILE__, tags, &name##_test, NULL}; \
        name##_test = name; \
        harness_add(&test); \
    } \
    static void name##_body(void)
#define TEST(name) TEST_IF(name, "")

/* The outputs must match, where * stands for any text and all else for itself. */
#define EXPECT(command, status, out, err) \
    harness_expect(__FILE__, __LINE__, command, status, out, err)
#define PRINTS(command, out) EXPECT(command, 0, out, "")
#define DO(command) PRINTS(command, "")
void harness_expect(const char *file, int line, const char *command, int status, const char *out,
                    const char *err);

/* Seeded, so that a failure repeats. */
uint64_t harness_random(uint64_t below);
