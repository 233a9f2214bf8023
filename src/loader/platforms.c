/* Which platforms programs see, and in which order. */
#include <strings.h>

#include "base/log.h"
#include "loader/devices.h"
#include "loader/loader.h"

static const struct shown nothing;
static const struct shown *_Atomic published = &nothing;

const struct shown *loader_shown(void)
{
    return published;
}

struct platform *loader_platform(cl_platform_id id)
{
    return id ? driver_platform(id) : loader_shown()->chosen;
}

static bool sorts_by_devices(void)
{
    const char *sort = settings[SETTING_OCL_ICD_PLATFORM_SORT].text;
    return !sort || strcasecmp(sort, "none") != 0;
}

static int platform_order(const void *left, const void *right)
{
    const struct platform *a = *(struct platform *const *)left;
    const struct platform *b = *(struct platform *const *)right;
    int order = COMPARE(a->driver->from->rank, b->driver->from->rank);
    if (!order && sorts_by_devices())
        order = 4 * COMPARE(b->gpus, a->gpus) + 2 * COMPARE(b->cpus, a->cpus) +
                COMPARE(b->total, a->total);
    return order ? order : COMPARE(a->order, b->order);
}

/* Leaves out the platforms without a device: all of them, or those that only the catalogue named.
 */
static void hide_empty_and_sort(struct shown *shown, bool all)
{
    size_t kept = 0;
    for (size_t i = 0; i < shown->count; i++) {
        struct platform *platform = shown->platform[i];
        if (platform->total || (!all && platform->driver->from->step != STEP_CATALOGUE))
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
            candidate_judge(driver->from, VERDICT_NO_DEVICE, "it offers no device");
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

void platforms_arrange(void)
{
    static struct shown shown;
    size_t total = shown.count = 0;
    for (size_t d = 0; d < loader.count; d++)
        total += loader.driver[d].platform_count;
    if (!(shown.platform = keep_alloc(total * sizeof(struct platform *))))
        return;
    bool hide_empty = settings[SETTING_HIDE_EMPTY].number;
    shown.filtered = settings[SETTING_DEVICES].text || settings[SETTING_BIND].number == BIND_RANK;
    /* Asking for devices starts threads in some drivers, so it waits unless something needs it. */
    bool count_all = hide_empty || shown.filtered || (total > 1 && sorts_by_devices());
    for (size_t d = 0; d < loader.count; d++) {
        struct driver *driver = &loader.driver[d];
        if (count_all || driver->from->step == STEP_CATALOGUE)
            driver_count_devices(driver);
        for (size_t i = 0; i < driver->platform_count; i++) {
            driver->platform[i].order = shown.count;
            shown.platform[shown.count++] = &driver->platform[i];
        }
    }
    hide_empty_and_sort(&shown, hide_empty);
    judge_hidden(&shown);
    if (shown.filtered) {
        devices_select(&shown);
        hide_empty_and_sort(&shown, true);
    }
    choose_default(&shown);
    published = &shown;
}
