/* oclmux doctor */
#include "base/log.h"
#include "cli/diagnose.h"
#include "cli/diagnose_setup.h"
#include "cli/launch.h"

struct findings {
    struct strings problems, notes;
    struct program_report program;
    size_t to_mend;
};

static const char *counted(size_t count, const char *noun)
{
    return keep_format("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_candidate(struct text *out, const struct candidate *candidate, bool colour)
{
    struct diagnosis is = diagnose_candidate(candidate);
    const char *shade = is.needs_mending ? "\033[1;31m" : is.devices ? "\033[1;32m" : "\033[1m";
    TEXT_LITERAL(out, "  ");
    text_plain(out, candidate_name(candidate));
    text_format(out, ": %s%s%s", colour ? shade : "", is.verdict, colour ? "\033[0m" : "");
    if (is.driver && is.driver->tried)
        text_format(out, " (%s, %s, %s)", counted(is.platforms, "platform"),
                    counted(is.devices, "device"), cli_duration(is.driver->load_ns));
    text_char(out, '\n');
    cli_line(out, "    from    %s", inventory_origin(candidate));
    if (*candidate->path)
        cli_line(out, "    file    %s", candidate->path);
    if (is.cause)
        cli_line(out, "    cause   %s", is.cause);
    if (is.remedy)
        cli_line(out, "    remedy  %s", is.remedy);
}

static void print_list(struct text *out, const char *heading, const struct strings *lines)
{
    if (lines->count)
        cli_line(out, "%s", heading);
    for (size_t i = 0; i < lines->count; i++)
        cli_line(out, "  %s", lines->item[i]);
}

static void print_text(struct sink *sink, const struct findings *found)
{
    struct text *out = &sink->text;
    struct strings effective = {0};
    for (enum setting id = 0; id < SETTINGS; id++)
        if (settings[id].text)
            strings_add(&effective, setting_cite(id));
    for (size_t i = 0; i < config.ini.vendor_paths.count; i++)
        strings_add(&effective,
                    keep_format("vendor_path = %s (%s)", config.ini.vendor_paths.item[i],
                                config.ini.vendor_origins.item[i]));
    cli_line(out, PACKAGE_STRING ", %s", config.library);
    print_list(out, "Ini files", &config.files);
    print_list(out, "Settings", &effective);
    cli_line(out, "Drivers (trial load: %s)", inventory_trial);
    for (size_t i = 0; i < loader.found.count; i++)
        print_candidate(out, loader.found.item[i], cli_colour(sink->fd));
    const struct program_report *program = &found->program;
    if (program->path) {
        cli_line(out, "Program %s", program->path);
        cli_line(out, "  %s %s%s",
                 program->links ? "gets"
                 : program->module
                     ? keep_format("links to no libOpenCL; its pyopencl, %s, gets", program->module)
                     : "links to no libOpenCL; if it opens one as it runs, it gets",
                 program->library ? program->library : "none",
                 program->ours ? ", which is this loader" : "");
    }
    if (program->remedy)
        cli_line(out, "  remedy  %s", program->remedy);
    print_list(out, "Problems", &found->problems);
    print_list(out, "Notes", &found->notes);
    cli_line(out, "%s to mend.", found->to_mend ? counted(found->to_mend, "thing") : "Nothing");
}

static void setting_json(struct json *json, enum setting id, const char *value, const char *origin)
{
    json_open(json, NULL, '{');
    json_string(json, "name", setting_rows[id].variable);
    json_string(json, "value", value);
    json_string(json, "origin", origin);
    json_close(json, '}');
}

static void candidate_json(struct json *json, const struct candidate *candidate)
{
    struct diagnosis is = diagnose_candidate(candidate);
    json_open(json, NULL, '{');
    json_string(json, "name", candidate_name(candidate));
    json_string(json, "origin", inventory_origin(candidate));
    json_string(json, "file", *candidate->path ? candidate->path : NULL);
    json_string(json, "verdict", is.verdict);
    json_string(json, "cause", is.cause);
    json_string(json, "remedy", is.remedy);
    json_bool(json, "needs_mending", is.needs_mending);
    json_uint(json, "load_ns", is.driver ? is.driver->load_ns : 0);
    json_uint(json, "platforms", is.platforms);
    json_uint(json, "devices", is.devices);
    json_close(json, '}');
}

static void print_json(struct json *json, const struct findings *found)
{
    json_open(json, NULL, '{');
    json_string(json, "version", PACKAGE_VERSION);
    json_string(json, "library", config.library);
    json_strings(json, "ini_files", &config.files);
    json_open(json, "settings", '[');
    for (enum setting id = 0; id < SETTINGS; id++)
        if (settings[id].text)
            setting_json(json, id, settings[id].text, settings[id].origin);
    for (size_t i = 0; i < config.ini.vendor_paths.count; i++)
        setting_json(json, SETTING_VENDOR_PATH, config.ini.vendor_paths.item[i],
                     config.ini.vendor_origins.item[i]);
    json_close(json, ']');
    json_string(json, "trial", inventory_trial);
    json_open(json, "drivers", '[');
    for (size_t i = 0; i < loader.found.count; i++)
        candidate_json(json, loader.found.item[i]);
    json_close(json, ']');
    if (found->program.path) {
        json_open(json, "program", '{');
        json_string(json, "path", found->program.path);
        json_bool(json, "links", found->program.links);
        json_string(json, "module", found->program.module);
        json_string(json, "library", found->program.library);
        json_bool(json, "ours", found->program.ours);
        json_string(json, "remedy", found->program.remedy);
        json_close(json, '}');
    }
    json_strings(json, "problems", &found->problems);
    json_strings(json, "notes", &found->notes);
    json_bool(json, "ok", !found->to_mend);
    json_close(json, '}');
}

int verb_doctor(const struct options *options)
{
    const char *program = options->operands[0];
    struct findings found = {0};
    if (program && !launch_find(program))
        cli_fail(EXIT_USAGE, "%s: no such program", program);
    struct sink sink =
        sink_open(NULL, inventory_load(program ? path_name(program) : "oclmux", true));
    if (program) {
        found.program = diagnose_program(program);
        diagnose_deaths(found.program.path, &found.notes);
    }
    struct strings of_settings = {0};
    diagnose_settings(&of_settings);
    found.problems = *log_problems();
    for (size_t i = 0; i < of_settings.count; i++)
        strings_add(&found.problems, of_settings.item[i]);
    diagnose_caches(&found.notes);
    diagnose_hardware(&found.problems);
    diagnose_twins(&found.notes);
    if (!shown_get()->count && !found.problems.count)
        strings_add(
            &found.problems,
            "there is no platform: name a driver in OCL_VENDOR_PATH, or install one such as PoCL");
    found.to_mend = found.problems.count + (found.program.remedy != NULL);
    for (size_t i = 0; i < loader.found.count; i++)
        found.to_mend += diagnose_candidate(loader.found.item[i]).needs_mending;
    if (options->json)
        print_json(&(struct json){.out = &sink.text}, &found);
    else
        print_text(&sink, &found);
    inventory_exit(&sink, found.to_mend ? EXIT_FAILURE : EXIT_SUCCESS);
}
