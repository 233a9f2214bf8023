/* Our JSON, as judged by programs that are not ours. */
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "support/unit.h"

static bool succeeds(const char *const *words)
{
    pid_t child = 0;
    int status = -1;
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (posix_spawnp(&child, words[0], &quiet, NULL, (char *const *)words, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&quiet);
    return status == 0;
}

START_TEST(any_bytes_make_valid_json)
{
    TEXT(all);
    for (int i = 0; i < 2000; i++) {
        char bytes[20] = "";
        for (size_t k = 0; k + 1 < sizeof bytes; k++) {
            bytes[k] = (char)(unit_random(2) ? 0x80 + unit_random(0x80) : unit_random(256));
            if (i % 2 && unit_random(8))
                bytes[k] = 'a';
        }
        text_json(&all, bytes);
        text_char(&all, '\n');
    }
    FD(fd) = creat("all.json", 0600);
    ck_assert(file_write_all(fd, all.data, all.size));
    ck_assert(succeeds((const char *[]){"iconv", "-f", "utf-8", "-t", "utf-16", "all.json", NULL}));
    ck_assert(succeeds((const char *[]){"jq", "-se", "map(type) == [range(2000) | \"string\"]",
                                        "all.json", NULL}));
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("json");
    TCase *tests = tcase_create("properties");
    tcase_add_test(tests, any_bytes_make_valid_json);
    suite_add_tcase(suite, tests);
    return suite;
}
