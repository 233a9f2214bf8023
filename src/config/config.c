#include "config/config.h"

#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "base/lines.h"
#include "base/linker.h"
#include "base/log.h"

/* Ini files weaken along the search path. Each place leaves a step for [program] sections. */
enum { STRENGTH_CATALOGUE = 1, STRENGTH_FIRST_PLACE = STRENGTH_VARIABLE - 2, PLACE_STEP = 2 };

struct config config;

static const char *in_tree(const char *relative, const char *name)
{
    const char *folder = path_beside(config.library, relative);
    struct stat is;
    struct stat library;
    if (*folder != '/' || lstat(folder, &is) != 0)
        return NULL;
    bool trusted = is.st_uid == 0 ||
                   (stat(config.library, &library) == 0 && is.st_uid == library.st_uid) ||
                   (!env_privileged() && is.st_uid == geteuid());
    const char *path = path_join(folder, name);
    return trusted && file_exists(path) ? path : NULL;
}

const char *config_tree_etc(const char *name)
{
    return in_tree(LIBDIR_TO_SYSCONFDIR, name);
}

const char *config_tree_private(const char *name)
{
    return in_tree("oclmux", name);
}

static void read_file(const char *path, int strength)
{
    for (size_t i = 0; i < config.files.count; i++)
        if (strcmp(config.files.item[i], path) == 0)
            return;
    TEXT(text);
    const char *wrong = lines_read(path, &text);
    if (wrong) {
        log_problem("cannot read %s: %s", path, wrong);
        return;
    }
    strings_add(&config.files, path);
    sections_parse(&config.ini, config.program, path, &text, strength);
}

static void read_place(const char *place, bool named_by_user, int strength)
{
    struct strings files = {0};
    if (!folder_list(place, ".ini", &files)) {
        if (named_by_user && errno == ENOTDIR)
            strings_add(&files, place);
        else if (named_by_user)
            log_problem("OCL_CONFIG: %s: %s", place, strerror(errno));
    }
    for (size_t i = 0; i < files.count; i++)
        read_file(files.item[i], strength);
}

static void read_ini_files(void)
{
    const char *named = settings[SETTING_OCL_CONFIG].text;
    struct strings places = strings_split(named, ":");
    if (!named) {
        const char *home = env_config_home();
        const char *tree = config_tree_etc("oclmux");
        if (home)
            strings_add(&places, path_join(home, "oclmux"));
        if (tree)
            strings_add(&places, tree);
        strings_add(&places, "/etc/oclmux");
    }
    for (size_t i = 0; i < places.count; i++)
        read_place(path_absolute(places.item[i]), named,
                   STRENGTH_FIRST_PLACE - PLACE_STEP * (int)i);
}

static void read_variables(void)
{
    for (enum setting id = 0; id < SETTINGS; id++) {
        const char *name = setting_rows[id].variable;
        const char *text = env_get(name);
        const char *wrong =
            text ? setting_offer(id, keep_string(text), name, STRENGTH_VARIABLE) : NULL;
        if (wrong)
            log_problem("%s=%s: %s", name, text, wrong);
    }
}

static void read_catalogue(void)
{
    static const char catalogue[] = {
#include "catalogue.inc"
    };
    TEXT(text);
    text_add(&text, catalogue, sizeof catalogue);
    sections_parse(&config.ini, config.program, NULL, &text, STRENGTH_CATALOGUE);
}

static enum log_level chosen_level(void)
{
    const struct setting_value *log = &settings[SETTING_LOG];
    bool older_debug = settings[SETTING_OCL_ICD_ENABLE_TRACE].number ||
                       !setting_is_off(settings[SETTING_OCL_ICD_DEBUG].text);
    if (log->number == LOGGING_DEBUG || (older_debug && log->strength < STRENGTH_VARIABLE))
        return LOG_DEBUG;
    return log->number == LOGGING_QUIET ? LOG_QUIET : LOG_WARN;
}

void config_load(const char *library, const char *program)
{
    config.library = library;
    config.program = program;
    config.run_path = env_privileged() ? NULL : linker_run_path();
    read_variables();
    read_catalogue();
    read_ini_files();
}

void config_start_log(void)
{
    log_start(chosen_level());
    for (size_t i = 0; i < config.files.count; i++)
        log_debug("read %s", config.files.item[i]);
    for (enum setting id = 0; id < SETTINGS; id++)
        if (settings[id].text)
            log_debug("%s", setting_cite(id));
}

void config_reset(void)
{
    config = (struct config){0};
    memset(settings, 0, sizeof settings);
    log_reset();
    keep_release(NULL);
}
