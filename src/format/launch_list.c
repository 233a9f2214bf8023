#include "format/launch_list.h"

#include <inttypes.h>
#include <strings.h>

#include "base/pattern.h"

static bool means_all(const char *term)
{
    static const char *const words[] = {"1", "yes", "on", "true", "all"};
    for (size_t i = 0; i < LENGTH(words); i++)
        if (strcasecmp(term, words[i]) == 0)
            return true;
    return false;
}

/* N, N-M or N+, which is cut up in place. */
static bool parse_range(char *range, struct launch_term *term)
{
    char *mark = range + strcspn(range, "-+");
    char kind = *mark;
    *mark = '\0';
    if (!text_to_uint(text_trim(range), &term->first))
        return false;
    if (kind == '+')
        return !mark[1];
    term->last = term->first;
    return !kind || text_to_uint(text_trim(mark + 1), &term->last);
}

static const char *parse_term(const struct pattern_term *from, struct launch_term *term)
{
    *term = (struct launch_term){from->text, from->text, 1, UINT64_MAX, from->removes};
    TEXT(copy);
    text_str(&copy, from->text);
    char *colon = strrchr(text_get(&copy), ':');
    if (colon) {
        *colon = '\0';
        term->glob = keep_string(text_trim(copy.data));
        term->only_new = strcasecmp(text_trim(colon + 1), "new") == 0;
        if (!term->only_new && !parse_range(colon + 1, term))
            return "expected KERNEL, KERNEL:N, KERNEL:N-M, KERNEL:N+ or KERNEL:new";
    }
    if (!*term->glob)
        return "expected a kernel's name, or * for any";
    if (*term->glob >= '0' && *term->glob <= '9')
        return "a kernel's name comes first, as in blur:3 or *:3";
    if (!term->first)
        return "launches are counted from 1";
    return term->first <= term->last ? NULL : "the range ends before it starts";
}

const char *launch_list_parse(const char *text, struct launch_list *list)
{
    struct pattern pattern = pattern_parse(text);
    *list = (struct launch_list){keep_alloc(pattern.count * sizeof *list->term), 0};
    if (!pattern.count)
        return "the list of launches is empty";
    if (!list->term)
        return "out of memory";
    for (; list->count < pattern.count; list->count++) {
        struct pattern_term term = pattern.term[list->count];
        if (means_all(term.text))
            term.text = "*";
        const char *wrong = parse_term(&term, &list->term[list->count]);
        if (wrong)
            return keep_format("%s%s: %s", term.removes ? "!" : "", term.text, wrong);
        list->asks_for_new |= list->term[list->count].only_new;
    }
    return NULL;
}

bool launch_term_matches(const struct launch_term *term, const char *kernel, uint64_t number)
{
    return number >= term->first && number <= term->last &&
           pattern_matches(term->glob, &(struct pattern_name){kernel, 0});
}

bool launch_list_has(const struct launch_list *list, const char *kernel, uint64_t number,
                     bool is_new)
{
    bool adds = false;
    bool added = false;
    for (size_t i = 0; i < list->count; i++) {
        const struct launch_term *term = &list->term[i];
        bool hit = (is_new || !term->only_new) && launch_term_matches(term, kernel, number);
        if (hit && term->removes)
            return false;
        adds |= !term->removes;
        added |= hit;
    }
    return added || !adds;
}

const char *launch_name(const char *kernel, uint64_t number)
{
    return keep_format("%s:%" PRIu64, kernel, number);
}
