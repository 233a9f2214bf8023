#include "report/histogram.h"

uint64_t histogram_quantile(const struct histogram *histogram, unsigned percent)
{
    uint64_t rank = (histogram->count * percent + 99) / 100;
    uint64_t seen = 0;
    for (unsigned row = 0; row < LENGTH(histogram->row); row++)
        for (uint64_t cell = 0; histogram->row[row] && cell < HISTOGRAM_ROW; cell++) {
            if ((seen += histogram->row[row][cell]) < rank)
                continue;
            uint64_t middle =
                row ? ((HISTOGRAM_ROW + cell) << (row - 1)) + (UINT64_C(1) << (row - 1)) / 2 : cell;
            return SMALLER(LARGER(middle, histogram->least), histogram->most);
        }
    return 0;
}

void histogram_free(struct histogram *histogram)
{
    for (size_t row = 0; row < LENGTH(histogram->row); row++)
        free(histogram->row[row]);
}
