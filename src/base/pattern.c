#include "base/pattern.h"

#include <fnmatch.h>
#include <strings.h>

struct pattern pattern_parse(const char *list)
{
    struct strings parts = strings_split(list, ",");
    struct pattern pattern = {keep_alloc(parts.count * sizeof *pattern.term), 0};
    for (; pattern.term && pattern.count < parts.count; pattern.count++) {
        const char *text = parts.item[pattern.count];
        bool removes = *text == '!';
        if (removes)
            text += 1 + strspn(text + 1, " \t");
        pattern.term[pattern.count] = (struct pattern_term){text, removes, false};
    }
    return pattern;
}

bool pattern_matches(const char *term, const struct pattern_name *name)
{
    /* Device names contain brackets, so the plain comparison comes first. */
    return strcasecmp(term, name->text) == 0 ||
           (strncasecmp(term, name->text, name->literal) == 0 && strpbrk(term, "*?[") &&
            fnmatch(term, name->text, FNM_CASEFOLD) == 0);
}

int pattern_select(struct pattern *pattern, const struct pattern_name *names, size_t count)
{
    int position = -1;
    bool removed = false;
    bool adds = false;
    for (size_t t = 0; t < pattern->count; t++) {
        struct pattern_term *term = &pattern->term[t];
        bool hit = false;
        for (size_t n = 0; n < count && !hit; n++)
            hit = pattern_matches(term->text, &names[n]);
        term->matched |= hit;
        adds |= !term->removes;
        removed |= hit && term->removes;
        if (hit && position < 0)
            position = (int)t;
    }
    return removed ? -1 : adds ? position : 0;
}
