/* What the tables of a report share. */
#pragma once

#include "cli/cli.h"
#include "report/timing.h"

enum { TABLE_ROWS = 12, TABLE_BAR = 10 };

struct table {
    struct text *out;
    bool has_all_rows;
};

/* Whether it has rows; if so, it is set off by a blank line. */
static inline bool table_begin(const struct table *table, size_t count)
{
    if (count)
        text_char(table->out, '\n');
    return count;
}

/* How many of them are shown. */
static inline size_t table_rows(const struct table *table, size_t count)
{
    return table->has_all_rows ? count : SMALLER(count, TABLE_ROWS);
}

static inline void table_end(const struct table *table, size_t count)
{
    if (count > table_rows(table, count))
        cli_line(table->out, "and %zu more, which --all shows", count - TABLE_ROWS);
}

/* Both are kept. */
static inline const char *table_bar(uint64_t part, uint64_t whole)
{
    return keep_format("%-*.*s", TABLE_BAR,
                       (int)SMALLER(share_of(part, whole, TABLE_BAR), TABLE_BAR), "##########");
}

static inline const char *table_percent(uint64_t part, uint64_t whole)
{
    return keep_format("%u%%", (unsigned)share_of(part, whole, 100));
}
