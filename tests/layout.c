/* The shape of the source, and the docs' agreement with it. */
#include "config/settings.h"
#include "harness.h"

TEST(folders_use_only_what_they_may)
{
    static const char *const allowed[][2] = {
        {"base", ""},
        {"api", ""},
        {"config", "base"},
        {"discover", "config base"},
        {"loader", "discover config api base"},
        {"probe", "loader discover config api base"},
        {"format", "api base"},
        {"reader", "format api base"},
        {"layers", "format config api base"},
        {"model", "reader format api base"},
        {"check", "model reader format api base"},
        {"report", "check model reader format api base"},
        {"lib", "layers format loader discover config api base"},
        {"cli", "report check model reader format loader discover config api base"},
    };
    PRINTS("ls $SOURCE/../src | wc -l", keep_format("%zu\n", LENGTH(allowed)));
    for (size_t i = 0; i < LENGTH(allowed); i++)
        DO(keep_format("cd $SOURCE/../src; ! grep -oP '#include \"\\K\\w+(?=/)' %s/*.[ch] | grep "
                       "-vE \":($(echo %s %s | tr ' ' '|'))$\"",
                       allowed[i][0], allowed[i][0], allowed[i][1]));
    DO("cd $SOURCE/../src; ! grep -lE 'getenv\\(|ini\\.h' */*.c | grep -v ^config/; ! grep -n "
       "'dlopen(' discover/*.c");
}

TEST_IF(the_library_cannot_end_or_alter_its_host, "plain")
{
    DO("! nm -D -u $LIB | grep -wE "
       "'exit|_exit|abort|signal|sigaction|setenv|putenv|unsetenv|fork|printf|puts|__assert_fail'");
}

TEST(every_setting_is_documented)
{
    for (enum setting id = 0; id < SETTINGS; id++)
        DO(keep_format(
            "grep -qw %s $SOURCE/../docs/settings.md && grep -qw %s $TREE/share/man/man7/oclmux.7",
            setting_rows[id].variable, setting_rows[id].variable));
}
