#include "check/output.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/must.h"
#include "check/source_lines.h"

enum { SOURCE_FILE_LIMIT = 16 << 20 };

struct source_file {
    struct text text;
    struct source_lines lines;
};

struct printer {
    struct text *out;
    bool colour;
    struct map by_path; /* Each file is read once, however many findings are in it. */
    VECTOR(struct source_file) files;
};

static void add_field(struct text *out, const char *label, const char *value)
{
    if (!value || !*value)
        return;
    text_format(out, "  %s", label);
    text_plain(out, value);
    text_char(out, '\n');
}

static const struct source_lines *lines_of_file(struct printer *printer, const char *path)
{
    size_t at = must_index(&printer->by_path, hash_string(0, path), printer->files.count);
    bool is_new = at == printer->files.count;
    struct source_file *file = MUST_AT(&printer->files, at);
    if (is_new && file_read(path, SOURCE_FILE_LIMIT, &file->text))
        file->lines = source_lines_of(file->text.data, file->text.size);
    return &file->lines;
}

static void add_host_line(struct printer *printer, const struct site *site)
{
    struct place place = site_place(site);
    if (!place.file)
        return;
    struct value line = source_line(lines_of_file(printer, place.file), (uint64_t)place.line);
    text_indent(printer->out, keep_format("  %5d | ", place.line), (const char *)line.data,
                value_size(&line));
}

void findings_add_heading(struct text *out, const char *kind, bool is_note, bool colour)
{
    if (colour)
        text_str(out, is_note ? "\033[1;36m" : "\033[1;31m");
    text_format(out, "%s[%s]:%s ", is_note ? "note" : "error", kind, colour ? "\033[0m" : "");
}

static const char *ranks_text(const struct rank_set *ranks)
{
    TEXT(text);
    for (size_t i = 0; i < ranks->count; i++)
        text_item(&text, ", ",
                  keep_format("rank %d (%s)", ranks->first[i].rank, ranks->first[i].host));
    text_str(&text, ranks->has_more ? " and others" : "");
    return keep_text(&text);
}

static void print_finding(struct printer *printer, const struct finding *finding)
{
    struct text *out = printer->out;
    findings_add_heading(out, finding_kind_name(finding->kind), finding->note, printer->colour);
    text_plain(out, finding->message);
    text_char(out, '\n');
    add_field(out, "in ", finding->place);
    add_host_line(printer, &finding->site);
    add_field(out, "on ", ranks_text(&finding->ranks));
    add_field(out, "call: ", finding->call);
    if (finding->detail)
        text_indent(out, "    ", finding->detail, strlen(finding->detail));
    if (finding->count > 1)
        text_format(out, "  seen %" PRIu64 " times; the first is shown\n", finding->count);
    if (finding->consequences)
        text_format(out, "  %" PRIu64 " later %s failed because of this\n", finding->consequences,
                    finding->consequences == 1 ? "call" : "calls");
    add_field(out, "then ", finding->aftermath);
    add_field(out, "fix: ", finding->fix);
    text_char(out, '\n');
}

void findings_print(const struct findings *findings, struct text *out, bool colour)
{
    struct printer printer = {.out = out, .colour = colour};
    FOR_EACH (each, &findings->all)
        if (!(*each)->suppressed && !(*each)->note)
            print_finding(&printer, *each);
    FOR_EACH (each, &findings->all)
        if (!(*each)->suppressed && (*each)->note)
            print_finding(&printer, *each);
    FOR_EACH (file, &printer.files) {
        text_free(&file->text);
        source_lines_free(&file->lines);
    }
    VECTOR_FREE(&printer.files);
    map_free(&printer.by_path);
}

void findings_print_count(const struct findings *findings, struct text *out)
{
    text_format(out, "%zu finding%s", findings->errors, findings->errors == 1 ? "" : "s");
    if (findings->notes)
        text_format(out, ", %zu note%s", findings->notes, findings->notes == 1 ? "" : "s");
    if (findings->suppressed)
        text_format(out, ", %zu suppressed", findings->suppressed);
    text_char(out, '\n');
}

void findings_site_json(const struct site *site, struct json *json)
{
    struct place place = site_place(site);
    json_open(json, "site", '{');
    json_string(json, "function", place.function);
    json_string(json, "file", place.file);
    json_uint(json, "line", (uint64_t)place.line);
    json_string(json, "object", site->module);
    json_uint(json, "offset", site->offset);
    json_close(json, '}');
}

static void add_ranks_json(const struct rank_set *ranks, struct json *json)
{
    json_open(json, "ranks", '[');
    for (size_t i = 0; i < ranks->count; i++) {
        json_open(json, NULL, '{');
        json_uint(json, "rank", (uint64_t)ranks->first[i].rank);
        json_string(json, "host", ranks->first[i].host);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void findings_json(const struct findings *findings, struct json *json)
{
    json_open(json, "findings", '[');
    FOR_EACH (each, &findings->all) {
        const struct finding *finding = *each;
        if (finding->suppressed)
            continue;
        json_open(json, NULL, '{');
        json_string(json, "kind", finding_kind_name(finding->kind));
        json_string(json, "severity", finding->note ? "note" : "error");
        json_string(json, "message", finding->message);
        findings_site_json(&finding->site, json);
        json_string(json, "process", finding->process);
        add_ranks_json(&finding->ranks, json);
        json_string(json, "call", finding->call);
        json_string(json, "detail", finding->detail);
        json_string(json, "aftermath", finding->aftermath);
        json_string(json, "fix", finding->fix);
        json_uint(json, "count", finding->count);
        json_uint(json, "consequences", finding->consequences);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_uint(json, "suppressed", findings->suppressed);
    json_strings(json, "unused_suppressions", &findings->unused_suppressions);
}
