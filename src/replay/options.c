#include "replay/options.h"

#include <fnmatch.h>

#include "base/build_options.h"

static bool matches_any(struct build_option option, const char *const *globs)
{
    TEXT(plain);
    build_option_plain(option, &plain);
    while (*globs && fnmatch(*globs, text_get(&plain), 0) != 0)
        globs++;
    return *globs;
}

/* -Werror is left out: each compiler has warnings of its own. */
static bool is_standard(struct build_option option)
{
    static const char *const standard[] = {"-D*",
                                           "-I*",
                                           "-w",
                                           "-cl-std=*",
                                           "-cl-single-precision-constant",
                                           "-cl-denorms-are-zero",
                                           "-cl-fp32-correctly-rounded-divide-sqrt",
                                           "-cl-opt-disable",
                                           "-cl-mad-enable",
                                           "-cl-no-signed-zeros",
                                           "-cl-unsafe-math-optimizations",
                                           "-cl-finite-math-only",
                                           "-cl-fast-relaxed-math",
                                           "-cl-uniform-work-group-size",
                                           "-cl-no-subgroup-ifp",
                                           "-xspir",
                                           "-spir-std=*",
                                           NULL};
    return matches_any(option, standard);
}

static void add_options(const char *options, enum audience audience, bool with_folders,
                        struct text *out)
{
    static const char *const folders[] = {"-I*", NULL};
    for (struct build_option option; build_option_next(&options, &option);)
        if ((audience == AUDIENCE_SAME_VENDOR || is_standard(option)) &&
            (with_folders || !matches_any(option, folders)))
            build_option_add(option, out);
}

void options_for_unit(const struct captured_unit *unit, enum audience audience, const char *changes,
                      struct text *out)
{
    TEXT(kept);
    add_options(unit->options, audience, *unit->missing_include, &kept);
    build_options_change(text_get(&kept), changes, out);
}

void options_for_link(const struct captured_program *program, enum audience audience,
                      struct text *out)
{
    add_options(program->link_options, audience, false, out);
}

bool options_relax_math(const char *options)
{
    static const char *const relaxing[] = {"-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations",
                                           NULL};
    for (struct build_option option; build_option_next(&options, &option);)
        if (matches_any(option, relaxing))
            return true;
    return false;
}
