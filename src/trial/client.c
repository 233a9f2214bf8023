#include "trial/client.h"

#include "base/map.h"
#include "base/unseen.h"
#include "trial/memo.h"
#include "trial/request.h"
#include "trial/state.h"

/* One process's quest for a plan. */
struct quest {
    struct client *client;
    struct strings description;
    uint64_t key;
    int fd;
    uint64_t began; /* by the wall clock */
};

static uint64_t key_of(const struct quest *quest, size_t drivers)
{
    const char *context[] = {config.run_path, env_get("LD_LIBRARY_PATH"), env_get("LD_PRELOAD")};
    uint64_t key = sizeof(void *);
    for (size_t i = 0; i < LENGTH(context); i++)
        key = hash_string(key, context[i] ? context[i] : "");
    for (size_t i = 0; i < quest->description.count; i++)
        key = hash_string(key, quest->description.item[i]);
    for (size_t i = 0; i < drivers; i++)
        key = hash_number(key, state_key_of_driver(&quest->client->drivers[i]));
    return key;
}

/* The program's DT_RPATH serves the drivers too, and comes before LD_LIBRARY_PATH. */
static struct strings helper_environment(void)
{
    const char *entries[2] = {ENV_IN_TRIAL "=1"};
    const char *folders = env_get("LD_LIBRARY_PATH");
    size_t count = 1;
    if (config.run_path)
        entries[count++] = keep_format("LD_LIBRARY_PATH=%s%s%s", config.run_path,
                                       folders ? ":" : "", folders ? folders : "");
    return env_with(entries, count);
}

static bool ask_helper(const struct quest *quest, struct plan *plan)
{
    struct client *client = quest->client;
    struct strings arguments = request_arguments(client->helper, &quest->description, plan);
    struct strings environment = helper_environment();
    struct answer answer;
    TEXT(output);
    client->staying = keep_failed() ? NULL : unseen_start(&arguments, &environment, &output);
    bool whole = output.size == sizeof answer;
    if (whole)
        memcpy(&answer, output.data, sizeof answer);
    bool valid = whole && plan_is_valid(&answer.plan, plan->count);
    if (!valid || answer.must_end_first)
        client_dismiss_helper(client);
    if (!valid)
        return false;
    answer.plan.hung_at = plan->hung_at ? plan->hung_at : clock_ns(CLOCK_REALTIME);
    *plan = answer.plan;
    return true;
}

static bool believes_hangs(const struct memo *memo, uint64_t timeout_ns)
{
    return timeout_ns <= memo->plan.timeout_ns &&
           clock_ns(CLOCK_REALTIME) - memo->plan.hung_at < PLAN_HANG_MEMORY * timeout_ns;
}

/* So that retrying a crash does not wait for them again. */
static void carry_over_hangs(const struct plan *old, struct plan *plan)
{
    FOR_EACH_ENTRY (hung, old)
        if (hung->fate.verdict == VERDICT_TIMED_OUT) {
            plan->hung_at = old->hung_at;
            FOR_EACH_ENTRY (each, plan)
                if (each->driver == hung->driver)
                    each->fate = hung->fate;
        }
}

/* Whether the remembered plan will do. If not, what is still believed of it goes into `plan`. */
static bool recall(const struct quest *quest, struct plan *plan)
{
    struct memo memo;
    if (!memo_read(quest->fd, quest->key, plan->count, &memo))
        return false;
    bool just_made = memo.made >= quest->began && memo.made <= clock_ns(CLOCK_REALTIME);
    bool hangs_hold = believes_hangs(&memo, plan->timeout_ns);
    bool good =
        memo.made > quest->client->latest_loss && (memo.plan.after_death || !plan->after_death);
    FOR_EACH_ENTRY (each, &memo.plan) {
        good &= each->fate.verdict != VERDICT_TIMED_OUT || hangs_hold;
        good &= each->fate.verdict != VERDICT_CRASHED || just_made;
    }
    plan->after_death |= memo.plan.after_death;
    if (good)
        *plan = memo.plan;
    else if (hangs_hold)
        carry_over_hangs(&memo.plan, plan);
    return good;
}

const char *client_settle(struct client *client, struct plan *plan)
{
    struct quest quest = {client, request_describe(client->drivers, plan->count, client->needs),
                          .began = clock_ns(CLOCK_REALTIME)};
    quest.key = key_of(&quest, plan->count);
    client->memo_path = state_path("trial", quest.key, sizeof(struct memo));
    FD(fd) = state_open(client->memo_path, true);
    quest.fd = fd;
    plan->after_death = client->latest_loss != 0;
    bool may_recall = fd >= 0 && settings[SETTING_PROBE].number == PROBE_AUTO;
    if (may_recall && recall(&quest, plan))
        return "remembered";
    if (may_recall)
        memo_lock(fd, plan->timeout_ns * (plan->count + 1U));
    const char *outcome = "done now";
    if (may_recall && recall(&quest, plan))
        outcome = "just done by another process";
    else if (!ask_helper(&quest, plan))
        outcome = "none, as the helper failed";
    else if (fd < 0)
        outcome = "done now; there is no private folder to remember it in";
    else
        memo_write(fd, quest.key, plan);
    memo_unlock(fd);
    return outcome;
}

void client_release_helper(const struct client *client)
{
    unseen_release(client->staying);
}

void client_dismiss_helper(struct client *client)
{
    unseen_finish(client->staying);
    client->staying = NULL;
}

void client_forget_plan(const struct client *client)
{
    FD(fd) = state_open(client->memo_path, false);
    memo_erase(fd);
}
