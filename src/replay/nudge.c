#include "replay/nudge.h"

#include <math.h>

/* A result may be REACH times further off than one trial moved it. */
enum { REACH = 8, STEPS = 4, RELAXED_STEPS = 1024, ROUND_NUMBER = 256 };

static bool is_excusable(const struct results *results, const struct spot *spot)
{
    enum scalar scalar = spot->field->scalar;
    const struct scalar_row *row = &scalar_rows[scalar];
    return (row->class == CLASS_FLOAT || (row->class == CLASS_NORMALIZED && !row->packed[0])) &&
           !tolerance_is_strict(&results->tolerance, scalar) &&
           isfinite(scalar_value(scalar, results->first + spot->offset)) &&
           isfinite(scalar_value(scalar, results->second + spot->offset));
}

bool nudge_may_help(const struct view *view, const struct results *results)
{
    struct mismatches walk;
    mismatches_start(&walk, view, results);
    for (struct spot spot; mismatches_next(&walk, &spot);)
        if (is_excusable(results, &spot))
            return true;
    return false;
}

/* Kernels test for 0 and 1, and cut whole numbers down to indexes. So powers of two stay, and other
 * round numbers only grow. */
static bool nudge(enum scalar scalar, uint64_t steps, uint64_t chance, uint8_t *data)
{
    double value = scalar_value(scalar, data);
    int exponent;
    if (!isnormal(value) || fabs(frexp(value, &exponent)) == 0.5)
        return false;
    uint64_t bits = scalar_bits(scalar, data);
    uint64_t step = 1 + chance / 2 % steps;
    bool grows = chance % 2 || bits % ROUND_NUMBER == 0;
    uint64_t moved = grows ? bits + step : bits - step;
    uint8_t bytes[sizeof moved];
    memcpy(bytes, &moved, sizeof moved);
    if (!(fabs(scalar_value(scalar, bytes) / value - 1) < 1e-2))
        return false;
    memcpy(data, bytes, scalar_rows[scalar].size);
    return true;
}

size_t nudge_inputs(const struct view *view, enum accuracy accuracy, bool with_halves,
                    unsigned trial, uint8_t *memory)
{
    uint64_t state = hash_number(trial, view->start);
    size_t moved = 0;
    struct spot spot;
    if (view->type->fields == 1 && scalar_rows[view->type->field->scalar].class != CLASS_FLOAT)
        return 0;
    for (size_t next = 0; view_next(view, NULL, NULL, &next, &spot);) {
        enum scalar scalar = spot.field->scalar;
        if (scalar_rows[scalar].class != CLASS_FLOAT || (scalar == SCALAR_HALF && !with_halves))
            continue;
        uint64_t steps =
            accuracy != ACCURACY_FULL && scalar == SCALAR_FLOAT ? RELAXED_STEPS : STEPS;
        state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        moved +=
            nudge(scalar, scalar == SCALAR_HALF ? 1 : steps, state >> 33, memory + spot.offset);
    }
    return moved;
}

void nudge_excuse(const struct view *view, const struct results *results, const uint8_t *nudged,
                  struct bitmap *excused, struct excuses *count)
{
    struct mismatches walk;
    mismatches_start(&walk, view, results);
    for (struct spot spot; mismatches_next(&walk, &spot);) {
        if (!is_excusable(results, &spot))
            continue;
        enum scalar scalar = spot.field->scalar;
        double first = scalar_value(scalar, results->first + spot.offset);
        double second = scalar_value(scalar, results->second + spot.offset);
        double moved = scalar_value(scalar, nudged + spot.offset);
        if (isfinite(moved) && fabs(first - second) <= REACH * fabs(moved - second)) {
            bitmap_add(excused, spot.offset);
            count->made++;
        } else {
            count->left++;
        }
    }
}
