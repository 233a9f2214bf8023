#include "replay/difference.h"

#include <math.h>

void mismatches_start(struct mismatches *walk, const struct view *view,
                      const struct results *results)
{
    *walk = (struct mismatches){.view = view, .results = results};
    size_t next = 0;
    if (!view_next(view, results->first, results->second, &next, &(struct spot){0})) {
        walk->next = view->end;
        return;
    }
    walk->typical = tolerance_typical(view, results->before, results->first);
    for (enum scalar scalar = 0; scalar < SCALARS; scalar++)
        walk->allowance[scalar] = tolerance_allowance(&results->tolerance, scalar, walk->typical);
}

bool mismatches_next(struct mismatches *walk, struct spot *spot)
{
    const struct results *results = walk->results;
    while (view_next(walk->view, results->first, results->second, &walk->next, spot)) {
        enum scalar scalar = spot->field->scalar;
        if (!tolerance_accepts(walk->allowance[scalar], scalar, results->first + spot->offset,
                               results->second + spot->offset) &&
            !(results->excused && bitmap_has(results->excused, spot->offset)))
            return true;
    }
    return false;
}

bool results_agree(const struct view *view, const struct results *results)
{
    struct mismatches walk;
    mismatches_start(&walk, view, results);
    return !mismatches_next(&walk, &(struct spot){0});
}

/* Small integers look like denormal floats, which a tolerance would take for zero. */
static bool agrees_as(enum scalar scalar, const struct view *view, const struct results *results)
{
    struct view typed = *view;
    typed.type = element_vector(scalar, 1);
    size_t ragged = (view->end - view->origin) % typed.type->size;
    if (view->start != view->origin || memcmp(results->first + view->end - ragged,
                                              results->second + view->end - ragged, ragged) != 0)
        return false;
    struct spot spot;
    for (size_t next = 0; view_next(&typed, results->first, results->second, &next, &spot);) {
        double size = fabs(scalar_value(scalar, results->first + spot.offset)) +
                      fabs(scalar_value(scalar, results->second + spot.offset));
        if (!isfinite(size) || size < 1e-30)
            return false;
    }
    return results_agree(&typed, results);
}

/* Sums of well-mixed bits are equal only for the same values. */
static uint64_t mixed(uint64_t bits)
{
    bits = (bits ^ bits >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    return (bits ^ bits >> 29) * UINT64_C(0xd6e8feb86659fd93) >> 1;
}

static bool is_reordered(const struct view *view, const struct results *results)
{
    uint64_t balance = 0;
    struct spot spot;
    for (size_t next = 0; view_next(view, results->first, results->second, &next, &spot);)
        balance += mixed(scalar_bits(spot.field->scalar, results->first + spot.offset)) -
                   mixed(scalar_bits(spot.field->scalar, results->second + spot.offset));
    return !balance;
}

static void take_values(struct difference *difference, const struct results *results,
                        const struct spot *spot)
{
    enum scalar scalar = spot->field->scalar;
    double first = scalar_value(scalar, results->first + spot->offset);
    double second = scalar_value(scalar, results->second + spot->offset);
    double gap = fabs(first - second);
    if (!isfinite(first) || !isfinite(second)) {
        if (!difference->specials++)
            difference->first_special = *spot;
    } else if (gap > difference->widest_gap) {
        difference->widest_gap = gap;
        difference->widest = *spot;
    }
    difference->first_zero += first == 0;
    difference->second_zero += second == 0;
    difference->negated += first == -second;
    double size = fmax(fmax(fabs(first), fabs(second)), difference->typical);
    difference->rounded +=
        scalar_rows[scalar].class == CLASS_INTEGER && gap <= fmax(1, 1e-3 * size);
    double ratio = first != 0 && isfinite(gap) ? second / first : 0;
    if (!difference->scalars)
        difference->ratio = ratio;
    else if (fabs(ratio - difference->ratio) > 1e-2 * fmin(fabs(ratio - 1), 0.1 * fabs(ratio)))
        difference->ratio = 0;
}

static void take(struct difference *difference, const struct results *results,
                 const struct spot *spot)
{
    size_t width = scalar_rows[spot->field->scalar].size;
    size_t mark = (size_t)(spot->index - view_first_index(difference->view));
    const uint8_t *before = results->before + spot->offset;
    difference->elements += !bitmap_has(&difference->marks, mark);
    bitmap_add(&difference->marks, mark);
    difference->one_lane &=
        spot->field == difference->first.field && spot->lane == difference->first.lane;
    difference->first_unwritten += memcmp(before, results->first + spot->offset, width) == 0;
    difference->second_unwritten += memcmp(before, results->second + spot->offset, width) == 0;
    take_values(difference, results, spot);
    difference->scalars++;
}

bool difference_measure(const struct view *view, const struct results *results,
                        struct difference *difference)
{
    struct mismatches walk;
    struct spot spot;
    mismatches_start(&walk, view, results);
    if (!mismatches_next(&walk, &spot))
        return false;
    *difference = (struct difference){
        .view = view,
        .marks = bitmap_make(view_length(view)),
        .first = spot,
        .typical = walk.typical,
        .one_lane = true,
        .reordered = view->type != &element_opaque && is_reordered(view, results),
        .like_floats = view->type == &element_opaque && (agrees_as(SCALAR_FLOAT, view, results) ||
                                                         agrees_as(SCALAR_DOUBLE, view, results)),
    };
    do
        take(difference, results, &spot);
    while (mismatches_next(&walk, &spot));
    return true;
}

void difference_free(struct difference *difference)
{
    bitmap_free(&difference->marks);
}
