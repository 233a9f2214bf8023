#include "check/findings.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "base/file.h"
#include "model/unfinished.h"

enum { SOURCE_FILE_LIMIT = 16 << 20 };

struct finding *findings_get(struct findings *findings, const char *kind,
                             const struct process *process, uint64_t caller, uint64_t variant)
{
    struct site site = process ? site_of(process, caller) : (struct site){0};
    const uint64_t parts[] = {(uintptr_t)site.module, site.offset, variant};
    uint64_t key = hash_bytes(hash_string(0, kind), parts, sizeof parts);
    uint32_t at = map_get(&findings->index, key);
    if (at != MAP_NONE)
        return findings->all.item[at];
    if (findings->all.count == FINDINGS_LIMIT) {
        findings->overflow.kind = "limit";
        findings->overflow.message = "there are more findings than the limit of 10000";
        return &findings->overflow;
    }
    must(map_put(&findings->index, key, (uint32_t)findings->all.count));
    struct finding *finding = *MUST_ADD(&findings->all) = must_have(keep_alloc(sizeof *finding));
    *finding = (struct finding){
        .kind = kind, .site = site, .process = process ? process_label(process) : NULL};
    return finding;
}

static const char *where(const struct finding *finding)
{
    return finding->site.offset ? site_text(&finding->site) : "";
}

/* A suppression is "KIND [GLOB]"; the glob may match any part of the message or of the place. */
static bool suppresses(const char *line, const struct finding *finding)
{
    size_t kind = strcspn(line, " \t");
    const char *glob = keep_format("*%s*", line + kind + strspn(line + kind, " \t"));
    return fnmatch(keep_span(line, kind), finding->kind, FNM_CASEFOLD) == 0 &&
           (fnmatch(glob, finding->message, FNM_CASEFOLD) == 0 ||
            fnmatch(glob, where(finding), FNM_CASEFOLD) == 0);
}

void findings_settle(struct findings *findings, const struct strings *suppressions)
{
    if (findings->overflow.count)
        *MUST_ADD(&findings->all) = &findings->overflow;
    /* A compiler may make several calls of one line. */
    struct map seen = {0};
    size_t kept = 0;
    FOR_EACH (each, &findings->all) {
        struct finding *finding = *each;
        if (!finding->count)
            continue;
        uint64_t key = hash_string(hash_string(0, finding->message), where(finding));
        size_t at =
            must_index(&seen, hash_string(key, finding->detail ? finding->detail : ""), kept);
        if (at == kept) {
            findings->all.item[kept++] = finding;
        } else {
            findings->all.item[at]->count += finding->count;
            findings->all.item[at]->consequences += finding->consequences;
        }
    }
    map_free(&seen);
    findings->all.count = kept;
    FOR_EACH (each, &findings->all) {
        (*each)->note &= !(*each)->error_from || findings->status < (*each)->error_from;
        for (size_t i = 0; i < suppressions->count; i++)
            (*each)->suppressed |= suppresses(suppressions->item[i], *each);
        ++*((*each)->suppressed ? &findings->suppressed
            : (*each)->note     ? &findings->notes
                                : &findings->errors);
    }
}

static void add_field(struct text *out, const char *label, const char *value)
{
    if (!value || !*value)
        return;
    text_format(out, "  %s", label);
    text_plain(out, value);
    text_char(out, '\n');
}

static void add_host_line(struct text *out, const struct site *site)
{
    struct place place = site_place(site);
    TEXT(source);
    if (!place.file || !file_read(place.file, SOURCE_FILE_LIMIT, &source))
        return;
    struct value line = site_line_of(source.data, source.size, (uint64_t)place.line);
    text_indent(out, keep_format("  %5d | ", place.line), (const char *)line.data,
                SMALLER(value_size(&line), 200));
}

static void print_finding(const struct finding *finding, struct text *out, bool colour)
{
    text_format(out, "%s%s[%s]:%s ",
                !colour         ? ""
                : finding->note ? "\033[1;36m"
                                : "\033[1;31m",
                finding->note ? "note" : "error", finding->kind, colour ? "\033[0m" : "");
    text_plain(out, finding->message);
    text_char(out, '\n');
    add_field(out, "in ", where(finding));
    add_host_line(out, &finding->site);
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
    for (int notes = 0; notes < 2; notes++)
        FOR_EACH (each, &findings->all)
            if (!(*each)->suppressed && (*each)->note == notes)
                print_finding(*each, out, colour);
    text_format(out, "%zu finding%s", findings->errors, findings->errors == 1 ? "" : "s");
    if (findings->notes)
        text_format(out, ", %zu note%s", findings->notes, findings->notes == 1 ? "" : "s");
    if (findings->suppressed)
        text_format(out, ", %zu suppressed", findings->suppressed);
    text_char(out, '\n');
}

static void site_json(const struct site *site, struct json *json)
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

void findings_json(const struct findings *findings, struct json *json)
{
    json_open(json, "findings", '[');
    FOR_EACH (each, &findings->all) {
        const struct finding *finding = *each;
        if (finding->suppressed)
            continue;
        json_open(json, NULL, '{');
        json_string(json, "kind", finding->kind);
        json_string(json, "severity", finding->note ? "note" : "error");
        json_string(json, "message", finding->message);
        site_json(&finding->site, json);
        json_string(json, "process", finding->process);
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
}

void findings_free(struct findings *findings)
{
    VECTOR_FREE(&findings->all);
    map_free(&findings->index);
}
