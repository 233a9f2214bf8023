/* The order of random programs, against a plain table of who waits for whom. */
#include "model/order.h"

#include "support/unit.h"

enum { QUEUES = 4, COMMANDS = 60 };

struct program {
    struct order order;
    struct queue_state queues[QUEUES]; /* The first is out of order. */
    struct model_object owner, events[COMMANDS];
    struct link links[COMMANDS];
    /* The truth, as sets of commands. */
    uint64_t before[COMMANDS], enqueued[QUEUES], barred[QUEUES], complete;
    bool has_used_last_chain;
};

static void enqueue(struct program *all, size_t command)
{
    size_t queue = (size_t)unit_random(QUEUES);
    bool awaits_all = unit_random(10) == 0;
    bool is_barrier = queue || unit_random(8) == 0;
    uint64_t before =
        all->complete | (awaits_all ? all->enqueued : all->barred)[queue] | UINT64_C(1) << command;
    order_begin(&all->order, &all->queues[queue], awaits_all);
    for (uint64_t waits = command ? unit_random(3) : 0; waits; waits--) {
        size_t other = (size_t)unit_random(command);
        order_await(&all->order, &all->events[other]);
        before |= all->before[other];
    }
    order_end(&all->order, &all->queues[queue], is_barrier);
    all->events[command].event = (struct event_state){&all->owner, 0, all->order.until_latest};
    all->links[command] = all->order.latest;
    all->has_used_last_chain |= all->order.latest.chain == HISTORY_CHAINS - 1;
    all->before[command] = before;
    all->enqueued[queue] |= before;
    if (is_barrier)
        all->barred[queue] = before;
}

static void try_a_program(void)
{
    static struct program all;
    all = (struct program){0};
    for (size_t command = 0; command < COMMANDS; command++) {
        enqueue(&all, command);
        for (size_t other = 0; other < command; other++) {
            bool is_true = all.before[command] >> other & 1;
            bool is_said = history_has(&all.order.until_latest, all.links[other]);
            if (is_said != is_true && !(is_said && all.has_used_last_chain))
                ck_abort_msg("commands %zu and %zu", other, command);
        }
        if (unit_random(12) == 0) {
            size_t seen = (size_t)unit_random(command + 1);
            order_learn_event(&all.order, &all.events[seen]);
            all.complete |= all.before[seen];
        }
    }
}

START_TEST(order_is_never_missed_and_invented_only_when_chains_run_out)
{
    for (int i = 0; i < 300; i++)
        try_a_program();
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("order");
    TCase *tests = tcase_create("properties");
    tcase_add_test(tests, order_is_never_missed_and_invented_only_when_chains_run_out);
    suite_add_tcase(suite, tests);
    return suite;
}
