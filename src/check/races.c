/* A report is a line with the problem, and then indented lines such as
 *     Kernel: reduce
 *     First entity:  Global(0,0,0) Local(0,0,0) Group(0,0,0)
 *     At line 9 (column 5) of input.cl:
 *       out[0] = sum;
 */
#include "check/races.h"

#include <inttypes.h>

static const struct {
    const char *sign;
    enum finding_kind kind;
    const char *fix;
} kinds[] = {
    {"data race at local", FINDING_RACE, "put barrier(CLK_LOCAL_MEM_FENCE) between these accesses"},
    {"data race", FINDING_RACE,
     "put barrier(CLK_GLOBAL_MEM_FENCE) between these accesses, use atomics, or give each "
     "work-item its own element"},
    {"-only buffer", FINDING_BAD_ACCESS,
     "create the buffer with CL_MEM_READ_WRITE, or stop the kernel from using it that way"},
    {"Invalid read", FINDING_BAD_ACCESS,
     "check the index against the buffer's length; the global size is often rounded up past it"},
    {"Invalid write", FINDING_BAD_ACCESS,
     "check the index against the buffer's length; the global size is often rounded up past it"},
    {"divergence", FINDING_DIVERGENCE,
     "all work-items of a work-group must reach the same barrier: move it out of the condition"},
    {"", FINDING_KERNEL_FAULT, NULL},
};

static const char across_groups[] =
    "barrier() only orders the work-items of one work-group, and these are in different ones: "
    "split the kernel into two launches, or use atomics";

/* What follows `label` on its line; or empty. Not a copy: `size` gives its length. */
static const char *field(const char *report, const char *label, int *size)
{
    const char *at = report ? strstr(report, label) : NULL;
    at = at ? at + strlen(label) + strspn(at + strlen(label), " \t") : "";
    *size = (int)strcspn(at, "\n");
    return at;
}

static bool spans_groups(const char *report)
{
    int first_size;
    int second_size;
    const char *first = field(report, "Group(", &first_size);
    const char *second = field(first, "Group(", &second_size);
    return second_size &&
           (first_size != second_size || strncmp(first, second, (size_t)first_size) != 0);
}

/* Keeps who did it and the source lines, and drops the compiler's instructions. */
static const char *evidence(const char *report)
{
    TEXT(out);
    struct strings lines = strings_split(report, "\n");
    for (size_t i = 1; i < lines.count; i++) {
        if (strcasestr(lines.item[i], "entity:") ||
            strncmp(lines.item[i], "Only ", strlen("Only ")) == 0)
            text_format(&out, "%s\n", lines.item[i]);
        else if (strncmp(lines.item[i], "At line ", strlen("At line ")) == 0 && i + 1 < lines.count)
            text_format(&out, "%5lu | %s\n", strtoul(lines.item[i] + strlen("At line "), NULL, 10),
                        lines.item[i + 1]);
    }
    return keep_text(&out);
}

static void take_report(struct findings *findings, const char *report)
{
    int kernel_size;
    int unused;
    const char *kernel = field(report, "Kernel:", &kernel_size);
    uint64_t line = strtoull(field(report, "At line", &unused), NULL, 10);
    size_t title = strcspn(report, "\n");
    size_t row = 0;
    while (*kinds[row].sign && !memmem(report, title, kinds[row].sign, strlen(kinds[row].sign)))
        row++;
    if (!kernel_size)
        return;
    struct finding *finding = findings_get(findings, kinds[row].kind, NULL, 0,
                                           hash_bytes(line, kernel, (size_t)kernel_size));
    if (finding->count++ || finding->message)
        return;
    const char *address = memmem(report, title, " address ", strlen(" address "));
    finding->message = keep_format("%.*s in kernel %.*s, line %" PRIu64,
                                   (int)(address ? (size_t)(address - report) : title), report,
                                   kernel_size, kernel, line);
    finding->detail = evidence(report);
    finding->fix =
        kinds[row].kind == FINDING_RACE && spans_groups(report) ? across_groups : kinds[row].fix;
}

void races_read(struct findings *findings, struct text *log, bool last)
{
    if (!log->size)
        return;
    char *report = log->data;
    text_get(log);
    for (char *at = report; (at = strchr(at, '\n')); at++)
        if (at[1] && !strchr(" \t\n", at[1])) {
            *at = '\0';
            take_report(findings, report);
            report = at + 1;
        }
    if (last)
        take_report(findings, report);
    log->size = last ? 0 : log->size - (size_t)(report - log->data);
    memmove(log->data, report, log->size);
}
