#include "cli/compare_output.h"

#include <inttypes.h>

#include "check/output.h"
#include "cli/cli.h"

enum { OMISSIONS_SHOWN = 20 };

static const char *launches(uint64_t count)
{
    return count == 1 ? "launch" : "launches";
}

/* As one word of a shell. */
static const char *quoted(const char *word)
{
    static const char safe[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:";
    if (!word[strspn(word, safe)])
        return word;
    TEXT(out);
    for (text_char(&out, '\''); *word; word++)
        text_str(&out, *word == '\'' ? "'\\''" : keep_span(word, 1));
    text_char(&out, '\'');
    return keep_text(&out);
}

/* The other device's value comes first, as in the headline. */
static const char *pair_text(const struct pair_of_values *pair)
{
    return keep_format("%s, %s against %s", pair->place, pair->other, pair->own);
}

static void add_argument(struct text *out, const struct differing_argument *is)
{
    cli_line(out, "  argument %zu (%s%s%s): %zu of %zu differ%s; %s is %s", is->index, is->name,
             *is->name ? ", " : "", is->type, is->elements, is->length,
             is->elements == 1 ? "s" : "", is->elements == 1 ? "it" : "the first",
             pair_text(&is->first));
    if (is->widest.place && strcmp(is->widest.place, is->first.place) != 0)
        cli_line(out, "    the furthest apart is %s", pair_text(&is->widest));
    if (is->specials && strcmp(is->special.place, is->first.place) != 0)
        cli_line(out, "    in %zu, one side is a NaN or an infinity; the first is %s", is->specials,
                 pair_text(&is->special));
    if (*is->places)
        cli_line(out, "    %s", is->places);
    if (*is->values)
        cli_line(out, "    %s", is->values);
}

static bool is_unstable(const struct discrepancy *is)
{
    return is->own_constancy == CONSTANCY_VARIES || is->other_constancy == CONSTANCY_VARIES;
}

static const char *constancy_text(const struct discrepancy *is, const char *other)
{
    static const char *const words[] = {
        [CONSTANCY_STEADY] = "agrees", [CONSTANCY_VARIES] = "disagrees"};
    if (is->own_constancy && is->own_constancy == is->other_constancy)
        return keep_format("each device %s with itself", words[is->own_constancy]);
    TEXT(text);
    if (is->other_constancy)
        text_format(&text, "%s %s with itself", other, words[is->other_constancy]);
    if (is->own_constancy)
        text_item(&text, ", and ",
                  keep_format("%s %s with itself", is->device, words[is->own_constancy]));
    else
        text_item(&text, ", and ",
                  keep_format("the first run could not be repeated: %s", is->own_doubt));
    return keep_text(&text);
}

/* What the kernel does that devices may rightly do in different ways; or NULL. A simulator would
 * have named a race itself. */
static const char *likely_cause(const struct discrepancy *is, bool was_simulated)
{
    if (is_unstable(is) && !(is->traits & TRAIT_ATOMICS))
        return "it uses no atomics, so look for a race, or a read outside its memory";
    if (!is_unstable(is) && is->traits & TRAIT_FAST_MATH)
        return is->traits & TRAIT_ATOMICS
                   ? "it uses native_ or half_ functions and atomics, whose accuracy and order are "
                     "up to the device"
                   : "it uses native_ or half_ functions, whose accuracy is up to the device";
    if (is->traits & TRAIT_ATOMICS)
        return "it uses atomics, whose order is up to the device";
    if (is->traits & TRAIT_SUB_GROUPS)
        return "it uses sub-groups, whose size is up to the device";
    if (is->traits & TRAIT_LOCAL_MEMORY && !was_simulated)
        return "it uses local memory: without a barrier, only some devices keep work-items in step";
    return NULL;
}

static void add_next(struct text *out, const struct compared *all, const struct discrepancy *is)
{
    const char *launch = quoted(launch_name(is->kernel, is->number));
    const char *folder = quoted(all->folder ? all->folder : "run");
    const char *pid =
        all->has_several_processes && all->folder ? keep_format(" --pid %d", is->pid) : "";
    const char *lead = "  next:";
    if (!all->folder) {
        cli_line(out, "%s `oclmux record -o run --capture=%s -- CMD` keeps it; then", lead, launch);
        lead = "       ";
    }
    if (!worker_simulates(&all->comparison->judge.other)) {
        cli_line(
            out,
            "%s `oclmux compare --against oclgrind -k %s%s %s` looks for a race or a bad access,",
            lead, launch, pid, folder);
        lead = "        and";
    }
    cli_line(out, "%s `oclmux extract -k %s%s -o bug %s` writes a program to send to the vendor",
             lead, launch, pid, folder);
}

static void add_discrepancy(struct text *out, const struct compared *all,
                            const struct discrepancy *is, bool colour)
{
    findings_add_heading(out, is->kind, false, colour);
    cli_line(out, "%s", is->message);
    const char *rank = is->rank >= 0 ? keep_format(", rank %d", is->rank) : "";
    cli_line(out, "  in %s%s", site_text(&is->site), rank);
    if (is->detail)
        text_indent(out, "    ", is->detail, strlen(is->detail));
    FOR_EACH (argument, &is->arguments)
        add_argument(out, argument);
    if (is->arguments.count)
        cli_line(out, "  %" PRIu64 " earlier %s of %s and %" PRIu64 " of other kernels agree; %s",
                 is->agreed_before, launches(is->agreed_before), is->kernel,
                 is->others_agreed_before,
                 constancy_text(is, comparison_other_name(all->comparison)));
    const char *cause = likely_cause(is, worker_simulates(&all->comparison->judge.other));
    if (is->arguments.count && cause)
        cli_line(out, "  %s", cause);
    if (is->launches > 1)
        cli_line(out, "  seen in %" PRIu64 " launches of %s; the first is shown", is->launches,
                 is->kernel);
    if (is->fix)
        cli_line(out, "  fix: %s", is->fix);
    else if (is == all->comparison->discrepancies.item)
        add_next(out, all, is);
    text_char(out, '\n');
}

static void add_omissions(struct text *out, const struct comparison *comparison, bool colour)
{
    findings_add_heading(out, "not-compared", true, colour);
    cli_line(out, "%" PRIu64 " %s could not be compared", comparison->omitted,
             launches(comparison->omitted));
    for (size_t i = 0; i < SMALLER(comparison->omissions.count, OMISSIONS_SHOWN); i++) {
        const struct omission *is = &comparison->omissions.item[i];
        cli_line(out, "  %s%s: %s", launch_name(is->kernel, is->number),
                 is->launches > 1 ? keep_format(" and %" PRIu64 " more", is->launches - 1) : "",
                 is->reason);
    }
    if (comparison->omissions.count > OMISSIONS_SHOWN)
        cli_line(out, "  and %zu more kinds, which --json lists",
                 comparison->omissions.count - OMISSIONS_SHOWN);
    text_char(out, '\n');
}

void compare_text(const struct compared *compared, struct text *out, bool colour)
{
    const struct comparison *all = compared->comparison;
    FOR_EACH (discrepancy, &all->discrepancies)
        add_discrepancy(out, compared, discrepancy, colour);
    if (all->omitted)
        add_omissions(out, all, colour);
    for (size_t i = 0; i < compared->gaps->count; i++) {
        findings_add_heading(out, finding_kind_name(FINDING_UNCHECKED), false, colour);
        cli_line(out, "%s", compared->gaps->item[i]);
        text_char(out, '\n');
    }
    uint64_t count = all->agreed + all->differed;
    cli_line(out, "%" PRIu64 " %s compared on %s: %" PRIu64 " agree%s, %" PRIu64 " differ%s%s",
             count, launches(count), comparison_other_name(all), all->agreed,
             all->agreed == 1 ? "s" : "", all->differed, all->differed == 1 ? "s" : "",
             all->omitted ? keep_format("; %" PRIu64 " not compared", all->omitted) : "");
}

static void pair_json(struct json *json, const char *key, const struct pair_of_values *pair)
{
    if (!pair->place) {
        json_null(json, key);
        return;
    }
    json_open(json, key, '{');
    json_string(json, "place", pair->place);
    json_string(json, "captured", pair->own);
    json_string(json, "other", pair->other);
    json_close(json, '}');
}

static void argument_json(struct json *json, const struct differing_argument *is)
{
    json_open(json, NULL, '{');
    json_uint(json, "index", is->index);
    json_string(json, "name", is->name);
    json_string(json, "type", is->type);
    json_uint(json, "differing", is->elements);
    json_uint(json, "elements", is->length);
    json_uint(json, "not_finite", is->specials);
    pair_json(json, "first", &is->first);
    pair_json(json, "furthest", &is->widest);
    pair_json(json, "first_not_finite", &is->special);
    json_string(json, "places", is->places);
    json_string(json, "values", is->values);
    json_close(json, '}');
}

static void discrepancy_json(struct json *json, const struct discrepancy *is)
{
    static const char *const constancies[] = {
        [CONSTANCY_STEADY] = "steady", [CONSTANCY_VARIES] = "varies"};
    json_open(json, NULL, '{');
    json_string(json, "kind", is->kind);
    json_string(json, "message", is->message);
    json_string(json, "launch", launch_name(is->kernel, is->number));
    json_string(json, "kernel", is->kernel);
    json_uint(json, "count", is->launches);
    json_uint(json, "pid", (uint64_t)is->pid);
    json_string(json, "device", is->device);
    findings_site_json(&is->site, json);
    json_string(json, "detail", is->detail);
    json_string(json, "fix", is->fix);
    json_string(json, "captured_device_rerun", constancies[is->own_constancy]);
    json_string(json, "other_device_rerun", constancies[is->other_constancy]);
    json_open(json, "arguments", '[');
    FOR_EACH (argument, &is->arguments)
        argument_json(json, argument);
    json_close(json, ']');
    json_close(json, '}');
}

void compare_json(const struct compared *compared, struct json *json)
{
    const struct comparison *all = compared->comparison;
    json_open(json, NULL, '{');
    json_string(json, "against", comparison_other_name(all));
    json_uint(json, "compared", all->agreed + all->differed);
    json_uint(json, "agree", all->agreed);
    json_uint(json, "agree_by_sensitivity", all->agreed_by_nudging);
    json_uint(json, "differ", all->differed);
    json_open(json, "findings", '[');
    FOR_EACH (discrepancy, &all->discrepancies)
        discrepancy_json(json, discrepancy);
    json_close(json, ']');
    json_open(json, "not_compared", '[');
    FOR_EACH (is, &all->omissions) {
        json_open(json, NULL, '{');
        json_string(json, "launch", launch_name(is->kernel, is->number));
        json_uint(json, "count", is->launches);
        json_string(json, "reason", is->reason);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_strings(json, "unchecked", compared->gaps);
    json_bool(json, "complete", !compared->gaps->count && !all->omitted);
    json_close(json, '}');
}
