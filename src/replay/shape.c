#include "replay/shape.h"

#include <inttypes.h>

/* Fewer would show a pattern by chance. */
enum { PATTERN_LEAST = 3, NARROWEST_GRID = 4 };

struct range {
    size_t low, high;
};

/* Where the marks lie, if the elements are rows of `width`. */
struct spread {
    size_t width, height;
    struct range all, columns, rows;
    size_t stride; /* the greatest common divisor of the gaps */
    size_t inset;  /* how far the innermost lies from the border */
};

static void widen(struct range *range, size_t value)
{
    range->low = SMALLER(range->low, value);
    range->high = LARGER(range->high, value);
}

static size_t common_divisor(size_t a, size_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static struct spread spread_of(const struct bitmap *marks, size_t width, size_t height)
{
    const struct range none = {SIZE_MAX, 0};
    struct spread spread = {width, height, none, none, none, 0, 0};
    for (size_t at = 0; at < marks->size; at++) {
        if (!bitmap_has(marks, at))
            continue;
        size_t column = at % width;
        size_t row = at / width % height;
        if (spread.all.low < at)
            spread.stride = common_divisor(at - spread.all.high, spread.stride);
        widen(&spread.all, at);
        widen(&spread.columns, column);
        widen(&spread.rows, row);
        size_t inset = SMALLER(SMALLER(column, width - 1 - column), SMALLER(row, height - 1 - row));
        spread.inset = LARGER(spread.inset, inset);
    }
    return spread;
}

/* A whole number among the arguments that the launch's width was rounded up from; or that width. */
static size_t row_length(const struct captured_launch *launch, size_t length)
{
    uint64_t slack = launch->has_local ? launch->local[0] : 64;
    FOR_EACH (argument, &launch->arguments) {
        size_t size = argument->kind == ARGUMENT_VALUE ? value_size(&argument->value) : 0;
        uint64_t number = size == sizeof(cl_uint) ? value_at(&argument->value, 0, size) : 0;
        if (number && number <= launch->global[0] && launch->global[0] - number < slack &&
            length % number == 0 && length / number <= launch->global[1] * launch->global[2] &&
            length != launch->global[0] * launch->global[1] * launch->global[2])
            return (size_t)number;
    }
    return length == launch->global[0] * launch->global[1] * launch->global[2]
               ? (size_t)launch->global[0]
               : 0;
}

/* Names the grid that the elements form, and gives its size. False if they form none. */
static bool find_grid(const struct view *view, const struct captured_launch *launch,
                      struct spread *grid, struct text *name)
{
    size_t length = view_length(view);
    if (view->image && view->type != &element_opaque) {
        grid->width = (size_t)view->image->width;
        grid->height = (size_t)view->image->height;
        text_format(name, "the %zux%zu image", grid->width, grid->height);
    } else if (launch->dimensions > 1 && view->start == view->origin &&
               (grid->width = row_length(launch, length))) {
        grid->height = (size_t)SMALLER(length / grid->width, launch->global[1]);
        if (grid->width != launch->global[0])
            text_format(name, "rows of %zu, for ", grid->width);
        text_format(name, "global=[%" PRIu64 ", %" PRIu64, launch->global[0], launch->global[1]);
        if (launch->dimensions > 2)
            text_format(name, ", %" PRIu64, launch->global[2]);
        text_char(name, ']');
    }
    return grid->width >= NARROWEST_GRID && grid->height >= NARROWEST_GRID;
}

static bool is_narrow(struct range range, size_t size)
{
    return range.high - range.low < size / 2;
}

static void add_range(struct range range, size_t size, const char *noun, struct text *out)
{
    size_t count = range.high - range.low + 1;
    const char *end = range.low == 0 ? "first" : "last";
    bool at_end = range.low == 0 || range.high == size - 1;
    if (at_end && count == 1)
        text_format(out, "the %s %s", end, noun);
    else if (at_end)
        text_format(out, "the %s %zu %ss", end, count, noun);
    else if (count == 1)
        text_format(out, "%s %zu", noun, range.low);
    else
        text_format(out, "%ss %zu to %zu", noun, range.low, range.high);
}

static bool describe_grid(const struct difference *difference, const struct captured_launch *launch,
                          struct text *out)
{
    TEXT(name);
    struct spread grid = {0};
    if (!find_grid(difference->view, launch, &grid, &name))
        return false;
    grid = spread_of(&difference->marks, grid.width, grid.height);
    bool in_columns = is_narrow(grid.columns, grid.width);
    bool in_rows = is_narrow(grid.rows, grid.height);
    bool on_border = grid.inset < SMALLER(grid.width, grid.height) / 8;
    if (!in_columns && !in_rows && !on_border)
        return false;
    TEXT_LITERAL(out, "all lie ");
    if (in_columns || in_rows)
        TEXT_LITERAL(out, "in ");
    else if (grid.inset)
        text_format(out, "within %zu of the border", grid.inset + 1);
    else
        TEXT_LITERAL(out, "on the border");
    if (in_columns)
        add_range(grid.columns, grid.width, "column", out);
    if (in_columns && in_rows)
        TEXT_LITERAL(out, " and ");
    if (in_rows)
        add_range(grid.rows, grid.height, "row", out);
    text_format(out, " of %s", text_get(&name));
    return true;
}

static bool describe_groups(const struct difference *difference,
                            const struct captured_launch *launch, struct text *out)
{
    size_t length = difference->marks.size;
    if (launch->dimensions > 1 || !launch->has_local || launch->local[0] < NARROWEST_GRID ||
        length > launch->global[0] || launch->global[0] - length >= launch->local[0])
        return false;
    size_t width = (size_t)launch->local[0];
    struct spread groups = spread_of(&difference->marks, width, (length + width - 1) / width);
    if (groups.rows.low == groups.rows.high ||
        groups.columns.high - groups.columns.low >= width / 2)
        return false;
    TEXT_LITERAL(out, "all belong to ");
    add_range(groups.columns, width, "work-item", out);
    text_format(out, " of work-groups of %zu", width);
    return true;
}

static void describe_line(const struct difference *difference, struct text *out)
{
    size_t length = difference->marks.size;
    struct spread line = spread_of(&difference->marks, length, 1);
    int64_t low = view_first_index(difference->view) + (int64_t)line.all.low;
    int64_t high = low + (int64_t)(line.all.high - line.all.low);
    bool is_solid = line.all.high - line.all.low + 1 == difference->elements;
    if (is_solid && (line.all.low == 0 || line.all.high == length - 1))
        text_format(out, "they are the %s %zu", line.all.low ? "last" : "first",
                    difference->elements);
    else if (is_solid)
        text_format(out, "they are all from [%" PRId64 "] to [%" PRId64 "]", low, high);
    else if (line.stride > 1 && difference->elements > PATTERN_LEAST)
        text_format(out, "they lie a multiple of %zu apart, up to [%" PRId64 "]", line.stride,
                    high);
    else if (is_narrow(line.all, length))
        text_format(out, "all lie between [%" PRId64 "] and [%" PRId64 "]", low, high);
}

void shape_of_places(const struct difference *difference, const struct captured_launch *launch,
                     struct text *out)
{
    const struct element *type = difference->view->type;
    if (difference->elements < 2)
        return;
    if (difference->elements < difference->marks.size &&
        (difference->elements < PATTERN_LEAST ||
         (!describe_grid(difference, launch, out) && !describe_groups(difference, launch, out))))
        describe_line(difference, out);
    if (difference->one_lane && (type->fields > 1 || type->field->count > 1)) {
        text_item(out, ", and ", "only ");
        element_path(difference->first.field, difference->first.lane, out);
        TEXT_LITERAL(out, " differs");
    }
}

void shape_of_values(const struct difference *difference, const char *first, const char *second,
                     struct text *out)
{
    size_t all = difference->scalars;
    const char *subject = all == 1 ? "it is" : "all are";
    if (difference->reordered)
        TEXT_LITERAL(out, "both have the same values, in another order");
    else if (difference->second_unwritten == all || difference->first_unwritten == all)
        text_format(out, "%s still as before the launch on %s", subject,
                    difference->second_unwritten == all ? second : first);
    else if (all < 2)
        return;
    else if (difference->second_zero == all || difference->first_zero == all)
        text_format(out, "all are 0 on %s", difference->second_zero == all ? second : first);
    else if (difference->negated == all)
        TEXT_LITERAL(out, "only their signs differ");
    else if (difference->rounded == all && difference->widest_gap <= 1)
        TEXT_LITERAL(out, "all are off by one, as when floats are rounded to integers");
    else if (difference->ratio != 0 && all >= PATTERN_LEAST)
        text_format(out, "all are about %.6g times as large on %s", difference->ratio, second);
    else if (difference->rounded == all)
        TEXT_LITERAL(out, "all are within 0.1% of their own or the typical size, as when floats "
                          "are rounded to integers");
}

void shape_of_spot(const struct view *view, const struct spot *spot, struct text *out)
{
    const struct captured_image *image = view->type == &element_opaque ? NULL : view->image;
    uint64_t index = (uint64_t)spot->index;
    if (!image || view_length(view) == image->width) {
        text_format(out, "[%" PRId64 "]", spot->index);
    } else {
        size_t extent[3];
        captured_image_extent(image, extent);
        text_format(out, "(%" PRIu64 ", %" PRIu64, index % extent[0],
                    index / extent[0] % extent[1]);
        if (extent[2] > 1)
            text_format(out, ", %" PRIu64, index / extent[0] / extent[1]);
        text_char(out, ')');
    }
    element_path(spot->field, spot->lane, out);
}
