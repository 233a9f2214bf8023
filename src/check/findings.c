#include "check/findings.h"

#include "base/must.h"
#include "check/suppression.h"

typedef VECTOR(struct suppression) suppressions_t;

struct finding *findings_get_at(struct findings *findings, enum finding_kind kind, struct site site,
                                uint64_t variant)
{
    const uint64_t parts[] = {kind, site_hash(&site), variant};
    uint64_t key = hash_bytes(0, parts, sizeof parts);
    uint32_t at = map_get(&findings->index, key);
    if (at != MAP_NONE)
        return findings->all.item[at];
    if (findings->all.count >= FINDINGS_LIMIT && !finding_kind_is_about_check(kind))
        return &findings->overflow;
    must(map_put(&findings->index, key, (uint32_t)findings->all.count));
    struct finding *finding = must_have(keep_alloc(sizeof *finding));
    *finding = (struct finding){.kind = kind, .site = site};
    *MUST_ADD(&findings->all) = finding;
    return finding;
}

void findings_note_rank(struct finding *finding, int rank, const char *host)
{
    struct rank_set *ranks = &finding->ranks;
    bool is_known = rank < 0;
    for (size_t i = 0; i < ranks->count; i++)
        is_known |= ranks->first[i].rank == rank;
    if (!is_known && ranks->count < RANKS_NAMED)
        ranks->first[ranks->count++] = (struct rank_on_host){rank, keep_string(host)};
    else if (!is_known)
        ranks->has_more = true;
}

struct finding *findings_get(struct findings *findings, enum finding_kind kind,
                             const struct process *process, uint64_t caller, uint64_t variant)
{
    struct finding *finding = findings_get_at(
        findings, kind, process ? site_of(process, caller) : (struct site){0}, variant);
    if (process && !finding->process)
        finding->process = process_label(process);
    if (process)
        findings_note_rank(finding, process->who.rank, process->who.host);
    return finding;
}

struct finding *findings_add(struct findings *findings, enum finding_kind kind, const char *message,
                             const char *fix)
{
    struct finding *finding = findings_get(findings, kind, NULL, 0, hash_string(0, message));
    finding->message = message;
    finding->fix = fix;
    finding->count++;
    return finding;
}

void findings_explain_crash(struct findings *findings, struct finding *cause)
{
    FOR_EACH (each, &findings->all) {
        struct finding *crash = *each;
        if (crash->kind != FINDING_CRASH || crash->site.offset != cause->site.offset)
            continue;
        cause->aftermath = crash->message;
        cause->process = crash->process;
        cause->call = crash->call;
        crash->count = 0;
    }
}

static const char *all_kinds(void)
{
    TEXT(text);
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++)
        text_item(&text, ", ", finding_kind_name(kind));
    return keep_text(&text);
}

static void parse_suppressions(struct findings *findings, const struct strings *lines,
                               suppressions_t *into)
{
    for (size_t i = 0; i < lines->count; i++) {
        struct suppression suppression;
        if (suppression_parse(lines->item[i], &suppression))
            *MUST_ADD(into) = suppression;
        else
            findings_add(
                findings, FINDING_BAD_SETTING,
                keep_format("the suppression \"%s\" names no kind of finding", lines->item[i]),
                keep_format("begin the line with one of %s, or with *", all_kinds()));
    }
}

/* A compiler may make several calls of one line. */
static void fold_equal(struct findings *findings)
{
    struct map seen = {0};
    size_t kept = 0;
    FOR_EACH (each, &findings->all) {
        struct finding *finding = *each;
        if (!finding->count)
            continue;
        finding->place = finding->site.offset ? site_text(&finding->site) : "";
        uint64_t key = hash_string(hash_string(0, finding->message), finding->place);
        size_t at =
            must_index(&seen, hash_string(key, finding->detail ? finding->detail : ""), kept);
        if (at == kept) {
            findings->all.item[kept++] = finding;
        } else {
            findings->all.item[at]->count += finding->count;
            findings->all.item[at]->consequences += finding->consequences;
            for (size_t i = 0; i < finding->ranks.count; i++)
                findings_note_rank(findings->all.item[at], finding->ranks.first[i].rank,
                                   finding->ranks.first[i].host);
        }
    }
    map_free(&seen);
    findings->all.count = kept;
}

static void judge(struct findings *findings, struct finding *finding, suppressions_t *suppressions)
{
    if (finding->error_from && findings->status >= finding->error_from)
        finding->note = false;
    const struct place place = suppressions->count ? site_place(&finding->site) : (struct place){0};
    const char *const texts[] = {finding->message, finding->place, place.function, place.symbol};
    FOR_EACH (each, suppressions)
        for (size_t i = 0; i < LENGTH(texts); i++)
            if (texts[i] && suppression_matches(each, finding->kind, texts[i])) {
                finding->suppressed = true;
                each->used = true;
            }
    findings->incomplete |= finding->kind == FINDING_UNCHECKED && !finding->note;
    if (finding->suppressed)
        findings->suppressed++;
    else if (finding->note)
        findings->notes++;
    else
        findings->errors++;
}

void findings_settle(struct findings *findings, const struct strings *suppressions)
{
    suppressions_t parsed = {0};
    parse_suppressions(findings, suppressions, &parsed);
    if (findings->overflow.count)
        findings_add(findings, FINDING_LIMIT,
                     keep_format("there are more findings than the limit of %d", FINDINGS_LIMIT),
                     NULL)
            ->count = findings->overflow.count;
    fold_equal(findings);
    FOR_EACH (each, &findings->all)
        judge(findings, *each, &parsed);
    FOR_EACH (each, &parsed)
        if (!each->used)
            strings_add(&findings->unused_suppressions, each->line);
    VECTOR_FREE(&parsed);
}

void findings_free(struct findings *findings)
{
    VECTOR_FREE(&findings->all);
    map_free(&findings->index);
}
