#include "harness.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

static struct test *tests;
static const char *scratch;

void harness_add(struct test *test)
{
    struct test **link = &tests;
    while (*link)
        link = &(*link)->next;
    *link = test;
}

uint64_t harness_random(uint64_t below)
{
    static uint64_t state = 2027;
    state = state * UINT64_C(6364136223846793005) + 1442695040888963407;
    uint64_t value = (state ^ state >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return below ? (value >> 16) % below : value;
}

static bool matches(const char *pattern, const char *text)
{
    size_t size = strcspn(pattern, "*");
    if (!pattern[size] || strncmp(pattern, text, size) != 0)
        return strcmp(pattern, text) == 0;
    for (text += size; !matches(pattern + size + 1, text); text++)
        if (!*text)
            return false;
    return true;
}

static int shell(const char *script)
{
    int status = 0;
    pid_t child = fork();
    if (!child) {
        execlp("bash", "bash", "-c", script, NULL);
        _exit(127);
    }
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void harness_expect(const char *file, int line, const char *command, int status, const char *out,
                    const char *err)
{
    TEXT(got_out);
    TEXT(got_err);
    int got =
        shell(keep_format(". \"$SOURCE/prelude.sh\"; { %s\n} >.out 2>.err </dev/null", command));
    file_read(".out", 1 << 24, &got_out);
    file_read(".err", 1 << 24, &got_err);
    ck_assert_msg(
        got == status && matches(out, text_get(&got_out)) && matches(err, text_get(&got_err)),
        "%s:%d\n$ %s\nstatus %d, expected %d\n--- stdout\n%.1500s--- expected\n%s\n--- "
        "stderr\n%.1500s--- expected\n%s",
        file, line, command, got, status, text_get(&got_out), out, text_get(&got_err), err);
}

static void enter_fresh_folder(void)
{
    const char *folder = keep_format("%s/%d", scratch, getpid());
    ck_assert(mkdir(folder, 0755) == 0 && chdir(folder) == 0 && mkdir("v", 0755) == 0);
}

static bool is_possible(const struct test *test)
{
    const char *lacking = getenv("TESTS_WITHOUT");
    struct strings lacks =
        strings_split(keep_format("%s %s", lacking ? lacking : "", geteuid() ? "root" : ""), " ");
    for (size_t i = 0; i < lacks.count; i++)
        if (strstr(test->tags, lacks.item[i]))
            return false;
    const char *only = getenv("TESTS_ONLY");
    return !only || strstr(test->tags, only);
}

int main(void)
{
    static char folder[] = "/tmp/oclmux-tests-XXXXXX";
    if (!(scratch = mkdtemp(folder)) || chmod(scratch, 0755) != 0)
        return EXIT_FAILURE;
    setenv("SCRATCH", scratch, 1);
    Suite *suite = suite_create("oclmux");
    size_t skipped = 0;
    check_set_max_msg_size(1 << 16);
    for (const struct test *test = tests; test; test = test->next) {
        if (!is_possible(test)) {
            skipped++;
            continue;
        }
        /* One case for each test, so that CK_RUN_CASE picks a test and CK_INCLUDE_TAGS a file. */
        TCase *group = tcase_create((*test->run)->name);
        tcase_set_tags(group, path_name(test->suite));
        tcase_set_timeout(group, 120);
        tcase_add_checked_fixture(group, enter_fresh_folder, NULL);
        tcase_add_test(group, *test->run);
        suite_add_tcase(suite, group);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    printf("%d passed, %d failed, %zu skipped\n", srunner_ntests_run(runner) - failed, failed,
           skipped);
    srunner_free(runner);
    shell("rm -rf \"$SCRATCH\"");
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
