#include "check/suppression.h"

#include <fnmatch.h>
#include <strings.h>

#include "base/keep.h"

#define BLANKS " \t"

bool suppression_parse(const char *line, struct suppression *suppression)
{
    size_t size = strcspn(line, BLANKS);
    const char *kinds = keep_span(line, size);
    bool any = false;
    *suppression = (struct suppression){
        .line = line, .glob = keep_format("*%s*", line + size + strspn(line + size, BLANKS))};
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
        const char *name = finding_kind_name(kind);
        suppression->covers[kind] = finding_kind_is_about_check(kind)
                                        ? strcasecmp(kinds, name) == 0
                                        : fnmatch(kinds, name, FNM_CASEFOLD) == 0;
        any |= suppression->covers[kind];
    }
    return any;
}

bool suppression_matches(const struct suppression *suppression, enum finding_kind kind,
                         const char *text)
{
    return suppression->covers[kind] && fnmatch(suppression->glob, text, FNM_CASEFOLD) == 0;
}
