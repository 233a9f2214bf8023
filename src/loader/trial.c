#include "loader/trial.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/map.h"
#include "base/process.h"
#include "loader/memo.h"

/* A hang is believed for this many timeouts, so that it costs at most a fraction of the time. */
enum { DEFAULT_TIMEOUT = 60, HANG_MEMORY = 5 };

static struct strings describe(const struct driver *drivers, size_t count)
{
    struct strings words = {0};
    for (const struct driver *each = drivers; each < drivers + count; each++) {
        strings_add(&words, keep_format("%d %d %td", each->from->step,
                                        (int)each->from->key[DRIVER_CONCURRENT].number,
                                        each->elder ? each->elder - drivers : -1));
        strings_add(&words, each->from->path);
    }
    return words;
}

static uint64_t key_of(const struct driver *drivers, size_t count, const struct strings *words)
{
    const char *context[] = {PACKAGE_VERSION, process_host_name(), env_get("LD_LIBRARY_PATH"),
                             env_get("LD_PRELOAD")};
    uint64_t key = sizeof(void *);
    for (size_t i = 0; i < LENGTH(context); i++)
        key = hash_string(key, context[i] ? context[i] : "");
    for (size_t i = 0; i < words->count; i++)
        key = hash_string(key, words->item[i]);
    for (size_t i = 0; i < count; i++) {
        const struct stat *file = &drivers[i].from->file;
        const int64_t identity[] = {(int64_t)file->st_ino, file->st_size,
                                    file->st_mtim.tv_sec,  file->st_mtim.tv_nsec,
                                    file->st_ctim.tv_sec,  file->st_ctim.tv_nsec};
        key = hash_bytes(key, identity, sizeof identity);
    }
    return key;
}

static bool run_helper(const char *helper, const struct strings *words, struct plan *plan)
{
    TEXT(proposal);
    for (size_t i = 0; i < plan->count; i++)
        text_format(&proposal, "%u%s ", plan->step[i].driver,
                    plan_is_fatal(&plan->step[i]) ? ":hung" : "");
    const char *head[TRIAL_DRIVERS] = {
        helper,
        [TRIAL_VERSION] = PACKAGE_VERSION,
        [TRIAL_LIBRARY] = config.library,
        [TRIAL_TIMEOUT] = keep_format("%" PRIu64, plan->timeout_ns),
        [TRIAL_PROPOSAL] = text_get(&proposal),
    };
    struct strings arguments = {0};
    for (size_t i = 0; i < TRIAL_DRIVERS + words->count; i++)
        strings_add(&arguments, i < TRIAL_DRIVERS ? head[i] : words->item[i - TRIAL_DRIVERS]);
    struct strings environment = env_with(ENV_IN_TRIAL "=1");
    struct plan tried;
    TEXT(answer);
    if (keep_failed() || file_size_limit() < sizeof tried ||
        !process_run_unseen(&arguments, &environment, &answer) || answer.size != sizeof tried)
        return false;
    memcpy(&tried, answer.data, sizeof tried);
    if (!plan_is_valid(&tried, plan->count))
        return false;
    *plan = tried;
    return true;
}

static bool believes_hangs(const struct memo *memo, uint64_t timeout_ns)
{
    return timeout_ns <= memo->plan.timeout_ns &&
           clock_ns(CLOCK_REALTIME) - memo->plan.hung_at < HANG_MEMORY * timeout_ns;
}

/* Whether the remembered plan will do. If not, hangs that are still believed go into `plan`, so
 * that retrying a crash does not wait for them again. */
static bool recall(int fd, uint64_t began, struct plan *plan)
{
    struct memo memo;
    if (!memo_read(fd, plan->count, &memo))
        return false;
    bool good = !memo_has_casualty(fd, plan->timeout_ns);
    bool just_made = memo.made >= began && memo.made <= clock_ns(CLOCK_REALTIME);
    bool hangs_hold = believes_hangs(&memo, plan->timeout_ns);
    for (const struct plan_step *old = memo.plan.step; old < memo.plan.step + plan->count; old++) {
        bool hung = old->verdict == VERDICT_TIMED_OUT && hangs_hold;
        good &= !plan_is_fatal(old) || hung || (just_made && old->verdict == VERDICT_CRASHED);
        for (size_t i = 0; hung && i < plan->count; i++)
            if (plan->step[i].driver == old->driver) {
                plan->step[i] = *old;
                plan->hung_at = memo.plan.hung_at;
            }
    }
    if (good)
        *plan = memo.plan;
    return good;
}

static bool try_now(const char *helper, const struct strings *words, struct plan *plan)
{
    uint64_t hung_at = plan->hung_at;
    bool tried = run_helper(helper, words, plan);
    plan->hung_at = hung_at ? hung_at : clock_ns(CLOCK_REALTIME);
    return tried;
}

const char *trial_settle(const struct driver *drivers, struct plan *plan)
{
    const struct setting_value *timeout = &settings[SETTING_PROBE_TIMEOUT];
    uint64_t mode = settings[SETTING_PROBE].number;
    uint64_t began = clock_ns(CLOCK_REALTIME);
    plan->timeout_ns = timeout->text ? timeout->number : DEFAULT_TIMEOUT * SECOND;
    if (!plan->count || mode == PROBE_NEVER || env_privileged())
        return "none";
    const char *helper = config_tree_private("probe");
    if (!helper)
        return "none, as the helper is not beside the library";

    struct strings words = describe(drivers, plan->count);
    FD(fd) = memo_open(key_of(drivers, plan->count, &words));
    bool may_recall = fd >= 0 && mode == PROBE_AUTO;
    if (may_recall && recall(fd, began, plan))
        return "remembered";
    if (may_recall)
        memo_lock(fd, plan->timeout_ns * (plan->count + 1U));
    const char *outcome = "done now";
    if (may_recall && recall(fd, began, plan))
        outcome = "just done by another process";
    else if (!try_now(helper, &words, plan))
        outcome = "none, as the helper failed";
    else if (fd < 0)
        outcome = "done now; there is no private folder to remember it in";
    else
        memo_write(fd, plan);
    memo_unlock(fd);
    return outcome;
}
