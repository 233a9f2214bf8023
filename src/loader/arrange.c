#include "loader/arrange.h"

#include <strings.h>

#include "base/log.h"
#include "loader/devices.h"
#include "loader/loader.h"
#include "loader/select.h"

static bool sorts_by_devices(void)
{
    const char *sort = settings[SETTING_OCL_ICD_PLATFORM_SORT].text;
    return !sort || strcasecmp(sort, "none") != 0;
}

static bool selects_devices(void)
{
    return settings[SETTING_DEVICES].text || settings[SETTING_BIND].number == BIND_RANK;
}

struct needs arrange_needs(void)
{
    return (struct needs){
        .sorting = sorts_by_devices(),
        .counts = settings[SETTING_HIDE_EMPTY].number || selects_devices(),
        .descriptions = selects_devices(),
    };
}

static int most_devices_first(const struct device_counts *a, const struct device_counts *b)
{
    if (a->gpus != b->gpus)
        return COMPARE(b->gpus, a->gpus);
    if (a->cpus != b->cpus)
        return COMPARE(b->cpus, a->cpus);
    return COMPARE(b->total, a->total);
}

static int platform_order(const void *left, const void *right)
{
    const struct platform *a = *(struct platform *const *)left;
    const struct platform *b = *(struct platform *const *)right;
    int order = COMPARE(a->driver->candidate->rank, b->driver->candidate->rank);
    if (!order && sorts_by_devices())
        order = most_devices_first(&a->counts, &b->counts);
    return order ? order : COMPARE(a->order, b->order);
}

/* Leaves out the platforms without a device: all of them, or those that only the catalogue named.
 */
static void hide_empty_and_sort(struct shown *shown, bool all)
{
    size_t kept = 0;
    for (size_t i = 0; i < shown->count; i++) {
        struct platform *platform = shown->platform[i];
        if (platform->counts.total || (!all && platform->driver->candidate->tier != TIER_CATALOGUE))
            shown->platform[kept++] = platform;
    }
    shown->count = kept;
    qsort(shown->platform, kept, sizeof(struct platform *), platform_order);
}

static void judge_hidden(const struct shown *shown)
{
    for (size_t d = 0; d < loader.count; d++) {
        const struct driver *driver = &loader.driver[d];
        bool listed = !driver->platform_count;
        for (size_t i = 0; i < shown->count; i++)
            listed |= shown->platform[i]->driver == driver;
        if (!listed)
            candidate_judge(driver->candidate, VERDICT_NO_DEVICE, "it offers no device");
    }
}

static void choose_default(struct shown *shown)
{
    uint64_t index = settings[SETTING_OCL_ICD_DEFAULT_PLATFORM].number;
    if (shown->count && index >= shown->count)
        log_problem("%s: the last platform is number %zu",
                    setting_cite(SETTING_OCL_ICD_DEFAULT_PLATFORM), shown->count - 1);
    shown->chosen = index < shown->count ? shown->platform[index] : NULL;
}

static bool gather(struct shown *shown)
{
    size_t total = 0;
    for (size_t d = 0; d < loader.count; d++)
        total += loader.driver[d].platform_count;
    *shown = (struct shown){.platform = keep_alloc(total * sizeof(struct platform *))};
    for (size_t d = 0; shown->platform && d < loader.count; d++)
        for (size_t i = 0; i < loader.driver[d].platform_count; i++) {
            struct platform *platform = &loader.driver[d].platform[i];
            platform->order = shown->count;
            shown->platform[shown->count++] = platform;
        }
    return shown->platform;
}

void arrange_platforms(struct needs needs)
{
    static struct shown shown;
    if (!gather(&shown))
        return;
    hide_empty_and_sort(&shown, settings[SETTING_HIDE_EMPTY].number);
    judge_hidden(&shown);
    if (needs.descriptions)
        devices_describe(&shown);
    shown.filtered = selects_devices();
    if (shown.filtered) {
        select_devices(&shown);
        hide_empty_and_sort(&shown, true);
    }
    choose_default(&shown);
    shown_publish(&shown);
}
