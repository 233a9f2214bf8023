#include "replay/tolerance.h"

#include <float.h>
#include <math.h>

#include "replay/options.h"

enum { EXPONENTS = DBL_MAX_EXP - DBL_MIN_EXP + DBL_MANT_DIG + 1 };

struct fractions {
    double of_value, of_typical;
};

/* At full accuracy, functions may be 16 ulp off, and a sum in another order a few hundred. Relaxed,
 * they may be 8192 ulp off, and sine and cosine 2^-11 whatever their value. */
static struct fractions default_fractions(enum accuracy accuracy, enum scalar scalar)
{
    static const struct fractions of_half[ACCURACIES] = {{4e-3, 2e-3}, {8e-3, 4e-3}, {1e-2, 1e-2}};
    static const struct fractions of_float[ACCURACIES] = {{3e-5, 2e-6}, {1e-3, 5e-4}, {1e-2, 1e-2}};
    static const struct fractions of_double[ACCURACIES] = {
        {1e-12, 1e-14}, {1e-3, 5e-4}, {1e-2, 1e-2}};
    if (scalar == SCALAR_HALF)
        return of_half[accuracy];
    return scalar == SCALAR_DOUBLE ? of_double[accuracy] : of_float[accuracy];
}

enum accuracy tolerance_accuracy(const struct captured_launch *launch,
                                 const struct kernel_outline *outline, const char *changes)
{
    unsigned traits = outline ? outline->traits : 0;
    bool filters = traits & TRAIT_LINEAR_FILTER;
    FOR_EACH (argument, &launch->arguments)
        filters |=
            argument->kind == ARGUMENT_SAMPLER && argument->sampler.filter == CL_FILTER_LINEAR;
    if (filters)
        return ACCURACY_FILTERED;
    bool relaxed = traits & TRAIT_FAST_MATH || options_relax_math(changes) ||
                   options_relax_math(launch->program->link_options);
    FOR_EACH (unit, &launch->program->units)
        relaxed |= options_relax_math(unit->options);
    return relaxed ? ACCURACY_RELAXED : ACCURACY_FULL;
}

static bool has_floats(const struct element *type)
{
    for (size_t i = 0; i < type->fields; i++)
        if (scalar_rows[type->field[i].scalar].class == CLASS_FLOAT)
            return true;
    return false;
}

/* Of the values that differ from `before`; if that is NULL, of all. */
static double median_size(const struct view *view, const uint8_t *before, const uint8_t *after)
{
    size_t counts[EXPONENTS] = {0};
    size_t total = 0;
    bool only_floats = has_floats(view->type);
    struct spot spot;
    for (size_t next = 0; view_next(view, before, after, &next, &spot);) {
        double value = scalar_value(spot.field->scalar, after + spot.offset);
        if (!isfinite(value) || value == 0 ||
            (only_floats && scalar_rows[spot.field->scalar].class != CLASS_FLOAT))
            continue;
        counts[DBL_MAX_EXP - 1 - ilogb(value)]++;
        total++;
    }
    size_t larger = 0;
    for (int i = 0; i < EXPONENTS; i++)
        if ((larger += counts[i]) > total / 2)
            return ldexp(1, DBL_MAX_EXP - 1 - i);
    return 0;
}

double tolerance_typical(const struct view *view, const uint8_t *before, const uint8_t *after)
{
    size_t next = 0;
    bool changed = view_next(view, before, after, &next, &(struct spot){0});
    return median_size(view, changed ? before : NULL, after);
}

bool tolerance_is_strict(const struct tolerance *tolerance, enum scalar scalar)
{
    return tolerance->is_given &&
           tolerance->given < default_fractions(tolerance->accuracy, scalar).of_value;
}

/* A device may flush anything smaller to zero. */
static double least_normal(enum scalar scalar)
{
    if (scalar == SCALAR_HALF)
        return 0x1p-14;
    return scalar == SCALAR_FLOAT ? (double)FLT_MIN : DBL_MIN;
}

struct allowance tolerance_allowance(const struct tolerance *tolerance, enum scalar scalar,
                                     double typical)
{
    enum scalar_class class = scalar_rows[scalar].class;
    if (class == CLASS_INTEGER || class == CLASS_OPAQUE ||
        (tolerance->is_given && tolerance->given == 0))
        return (struct allowance){0, 0};
    struct fractions usual = default_fractions(tolerance->accuracy, scalar);
    double relative = tolerance->is_given ? tolerance->given : usual.of_value;
    double absolute = typical * usual.of_typical * (relative / usual.of_value);
    /* The rounding of a channel is up to the device, and may go either way. */
    if (class == CLASS_NORMALIZED)
        return (struct allowance){relative, scalar_rows[scalar].packed[0] ? 1 : fmax(absolute, 1)};
    return (struct allowance){relative, fmax(absolute, least_normal(scalar))};
}

static bool is_near(struct allowance allowance, double one, double other)
{
    if (!isfinite(one) || !isfinite(other))
        return one == other || (isnan(one) && isnan(other));
    return fabs(one - other) <=
           allowance.relative * fmax(fabs(one), fabs(other)) + allowance.absolute;
}

bool tolerance_accepts(struct allowance allowance, enum scalar scalar, const uint8_t *one,
                       const uint8_t *other)
{
    const struct scalar_row *row = &scalar_rows[scalar];
    if (row->class == CLASS_INTEGER || row->class == CLASS_OPAQUE)
        return memcmp(one, other, row->size) == 0;
    if (!row->packed[0])
        return is_near(allowance, scalar_value(scalar, one), scalar_value(scalar, other));
    uint64_t these = scalar_bits(scalar, one);
    uint64_t those = scalar_bits(scalar, other);
    for (size_t i = 0; i < LENGTH(row->packed); i++) {
        uint64_t steps = UINT64_C(1) << row->packed[i];
        if (!is_near(allowance, (double)(these % steps), (double)(those % steps)))
            return false;
        these /= steps;
        those /= steps;
    }
    return true;
}
