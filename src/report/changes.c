#include "report/changes.h"

/* Runs of one program differ by a tenth, and a few single times by half. */
enum { NOISE_PERCENT = 10, LONE_NOISE_PERCENT = 50, FEW = 5, NOISE_NS = 20000 };
enum { OUTLIERS_NS = 1000000 };

/* A row of one report, to be paired with one of the other. */
struct entry {
    const char *name;
    uint64_t key;      /* the same in both */
    uint64_t identity; /* which tells namesakes apart, if it is still the same */
    uint32_t order;    /* by which the other namesakes are paired */
    struct measure measure;
    bool is_paired;
};

typedef VECTOR(struct entry) entries_t;

const char *changes_verdict_name(enum verdict_on_change verdict)
{
    static const char *const names[] = {[WITHIN_NOISE] = "within noise",
                                        [OUTLIERS] = "outliers",
                                        [FASTER] = "faster",
                                        [SLOWER] = "slower",
                                        [ADDED] = "new",
                                        [REMOVED] = "gone"};
    return names[verdict];
}

static uint64_t distance(uint64_t a, uint64_t b)
{
    return LARGER(a, b) - SMALLER(a, b);
}

static bool are_within(uint64_t a, uint64_t b, unsigned percent)
{
    return distance(a, b) <= SMALLER(a, b) / 100 * percent + SMALLER(a, b) % 100 * percent / 100;
}

static bool middle_halves_overlap(const struct histogram *a, const struct histogram *b)
{
    return histogram_quantile(a, 25) <= histogram_quantile(b, 75) &&
           histogram_quantile(b, 25) <= histogram_quantile(a, 75);
}

static bool is_noise(const struct measure *a, const struct measure *b)
{
    if (are_within(a->ns, b->ns, NOISE_PERCENT) || distance(a->ns, b->ns) < NOISE_NS)
        return true;
    if (!are_within(a->count, b->count, NOISE_PERCENT))
        return false;
    if (!a->times || !b->times || SMALLER(a->times->count, b->times->count) < FEW)
        return are_within(a->ns, b->ns, LONE_NOISE_PERCENT);
    return middle_halves_overlap(a->times, b->times) ||
           are_within(histogram_quantile(a->times, 50), histogram_quantile(b->times, 50),
                      NOISE_PERCENT);
}

enum verdict_on_change changes_judge(const struct measure *before, const struct measure *after)
{
    if (!is_noise(before, after))
        return after->ns < before->ns ? FASTER : SLOWER;
    bool is_large = distance(before->ns, after->ns) >= OUTLIERS_NS &&
                    !are_within(before->ns, after->ns, LONE_NOISE_PERCENT);
    return is_large ? OUTLIERS : WITHIN_NOISE;
}

static void add_change(changes_t *changes, struct entry *before, struct entry *after)
{
    struct change change = {(after ? after : before)->name, .verdict = before ? REMOVED : ADDED};
    if (before)
        change.before = before->measure;
    if (after)
        change.after = after->measure;
    if (before && after) {
        before->is_paired = true;
        after->is_paired = true;
        change.verdict = changes_judge(&change.before, &change.after);
    }
    *MUST_ADD(changes) = change;
}

ORDER(by_identity, entry, 2 * COMPARE(a->key, b->key) + COMPARE(a->identity, b->identity))
ORDER(by_order, entry, 2 * COMPARE(a->key, b->key) + COMPARE(a->order, b->order))
ORDER(by_key, entry, COMPARE(a->key, b->key))
ORDER(by_difference, change,
      COMPARE(distance(b->before.ns, b->after.ns), distance(a->before.ns, a->after.ns)))

/* Both lists are in an order that agrees with `order`. */
static void pair_equal(entries_t *before, entries_t *after,
                       int (*order)(const void *, const void *), changes_t *changes)
{
    for (size_t i = 0, k = 0; i < before->count && k < after->count;) {
        struct entry *one = &before->item[i];
        struct entry *other = &after->item[k];
        if (one->is_paired || (!other->is_paired && order(one, other) < 0))
            i++;
        else if (other->is_paired || order(one, other) > 0)
            k++;
        else
            add_change(changes, one, other);
    }
}

typedef void lister(const struct totals *totals, bool has_device_times, entries_t *entries);

static changes_t compare(const struct totals *first, const struct totals *second,
                         bool has_device_times, lister *list)
{
    changes_t changes = {0};
    entries_t before = {0};
    entries_t after = {0};
    list(first, has_device_times, &before);
    list(second, has_device_times, &after);
    VECTOR_SORT(&before, by_identity);
    VECTOR_SORT(&after, by_identity);
    pair_equal(&before, &after, by_identity, &changes);
    VECTOR_SORT(&before, by_order);
    VECTOR_SORT(&after, by_order);
    pair_equal(&before, &after, by_key, &changes);
    FOR_EACH (entry, &before)
        if (!entry->is_paired)
            add_change(&changes, entry, NULL);
    FOR_EACH (entry, &after)
        if (!entry->is_paired)
            add_change(&changes, NULL, entry);
    VECTOR_SORT(&changes, by_difference);
    VECTOR_FREE(&before);
    VECTOR_FREE(&after);
    return changes;
}

static void add_named(entries_t *entries, const char *name, struct measure measure)
{
    *MUST_ADD(entries) = (struct entry){name, hash_string(0, name), .measure = measure};
}

static struct measure measure_of(const struct histogram *times)
{
    return (struct measure){times->count, times->total, times};
}

static void list_activities(const struct totals *totals, bool has_device_times UNUSED,
                            entries_t *entries)
{
    for (enum activity activity = 0; activity < ACTIVITIES; activity++)
        add_named(entries, activity_names[activity],
                  (struct measure){.ns = totals->activities.ns[activity]});
}

static void list_kernels(const struct totals *totals, bool has_device_times, entries_t *entries)
{
    FOR_EACH (kernel, &totals->kernels.all) {
        uint64_t launches = kernel->enqueue.count;
        *MUST_ADD(entries) = (struct entry){
            kernel_label(kernel), hash_string(0, kernel->name), kernel->identity, kernel->order,
            has_device_times
                ? (struct measure){launches, kernel_device_time(kernel), &kernel->device}
                : (struct measure){launches, kernel->enqueue.total + kernel->waited_ns}};
    }
}

/* Places move when a program is edited, so they only tell apart the rows of one buffer. */
static void list_transfers(const struct totals *totals, bool has_device_times, entries_t *entries)
{
    FOR_EACH (transfer, &totals->traffic.all) {
        const char *what = keep_format("%s, %s", transfer_buffer_text(transfer),
                                       direction_names[transfer->direction]);
        const struct histogram *times =
            has_device_times ? transfer_times(transfer) : &transfer->calls;
        *MUST_ADD(entries) = (struct entry){
            keep_format("%s, by %s", what, site_text(&transfer->site)),
            hash_string(0, what),
            site_hash(&transfer->site),
            (uint32_t)transfer->site.offset,
            {transfer->count, share_of(transfer->count, times->count, times->total), times}};
    }
}

static void list_ranges(const struct totals *totals, bool has_device_times UNUSED,
                        entries_t *entries)
{
    FOR_EACH (range, &totals->window.ranges)
        add_named(entries, range->name, measure_of(&range->time));
}

static void list_calls(const struct totals *totals, bool has_device_times UNUSED,
                       entries_t *entries)
{
    FOR_EACH (call, &totals->calls)
        add_named(entries, call->name, measure_of(&call->time));
}

static bool lacks_device_times(const struct totals *totals)
{
    return totals->kernels.all.count && !totals_kernel_time(totals);
}

struct changes changes_between(const struct totals *before, const struct totals *after)
{
    bool timed = (totals_kernel_time(before) || totals_kernel_time(after)) &&
                 !lacks_device_times(before) && !lacks_device_times(after);
    return (struct changes){
        compare(before, after, timed, list_activities), compare(before, after, timed, list_kernels),
        compare(before, after, timed, list_transfers),  compare(before, after, timed, list_ranges),
        compare(before, after, timed, list_calls),      timed};
}

void changes_free(struct changes *changes)
{
    VECTOR_FREE(&changes->activities);
    VECTOR_FREE(&changes->kernels);
    VECTOR_FREE(&changes->transfers);
    VECTOR_FREE(&changes->ranges);
    VECTOR_FREE(&changes->calls);
}
