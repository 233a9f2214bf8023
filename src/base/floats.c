#include "base/floats.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

/* Most values have a few digits around the point, and printf is slow. */
static bool add_short_float(struct text *text, double value, bool is_single)
{
    /* With more, the x87 could round a double twice. */
    unsigned most_decimals = is_single ? 9 : 4;
    double size = fabs(value);
    double scale = 1;
    for (unsigned decimals = 0; decimals <= most_decimals && size < 1e9; decimals++) {
        int64_t whole = (int64_t)(size * scale + 0.5);
        double read = (double)whole / scale;
        if (is_single ? (float)read == (float)size : read == size) {
            text_str(text, signbit(value) ? "-" : "");
            text_fixed(text, (uint64_t)whole, decimals);
            return true;
        }
        scale *= 10;
    }
    return false;
}

void floats_add(struct text *text, double value, bool is_single)
{
    if (add_short_float(text, value, is_single))
        return;
    char digits[32];
    for (int precision = is_single ? FLT_DIG : DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        double read = strtod(digits, NULL);
        if (is_single ? (float)read == (float)value : read == value)
            break;
    }
    char *comma = strchr(digits, ',');
    if (comma)
        *comma = '.';
    text_str(text, digits);
}
