/* Layers work over any table. */
#include <unistd.h>

#include "base/file.h"
#include "config/config.h"
#include "layers/builtin.h"
#include "layers/chain.h"
#include "layers/generic.h"
#include "support/unit.h"

static cl_int refuse(cl_uint room UNUSED, cl_platform_id *platforms UNUSED, cl_uint *found UNUSED)
{
    return CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_int flush(cl_command_queue queue UNUSED)
{
    return CL_SUCCESS;
}

static void set(enum setting id, const char *value)
{
    ck_assert_ptr_null(setting_offer(id, value, "the test", STRENGTH_FLAG));
}

/* The table ends before clFlush, so that must not be reached. */
START_TEST(all_layers_work_over_a_short_table_with_holes)
{
    static const union api_table end = {.clGetPlatformIDs = refuse, .clFlush = flush};
    char folder[] = "layers-XXXXXX";
    const char *scratch = getenv("SCRATCH");
    ck_assert(scratch && chdir(scratch) == 0 && mkdtemp(folder));
    config.program = "test";
    set(SETTING_RECORD, folder);
    set(SETTING_TRACE_FILE, path_join(folder, "text"));
    set(SETTING_DEVICE_TIME, "1");
    set(SETTING_INJECT, "clFinish:-5");
    const union api_table *top = builtin_start(&(struct chain_end){&end, API_clFlush});
    ck_assert_int_eq(top->clGetPlatformIDs(0, NULL, NULL), CL_PLATFORM_NOT_FOUND_KHR);
    ck_assert_int_eq(top->clFinish(NULL), CL_OUT_OF_RESOURCES);
    size_t calls = 0;
    for (enum api_id id = API_clGetPlatformInfo; (size_t)id < API_SLOTS; id++) {
        const struct api_call *is = &api_calls[id];
        if (!is->count || id == API_clFinish)
            continue;
        uint64_t result = generic_call(chain_top, id, (uint64_t[API_MAX_PARAMS]){0});
        ck_assert_uint_eq(result, is->result == RESULT_STATUS ? (uint32_t)CL_INVALID_OPERATION : 0);
        calls++;
    }
    TEXT(text);
    ck_assert(file_read(path_join(folder, "text"), 1 << 20, &text));
    size_t lines = 0;
    for (size_t i = 0; i < text.size; i++)
        lines += text.data[i] == '\n';
    ck_assert_uint_eq(lines, calls + 2);
}
END_TEST

static const union layer_table *inner_next, *outer_next;

static cl_int inner_flush(cl_command_queue queue)
{
    return 10 * inner_next->clFlush(queue) + 1;
}

static cl_int outer_flush(cl_command_queue queue)
{
    return 10 * outer_next->clFlush(queue) + 2;
}

static bool start_inner(union layer_table *table, const union layer_table *next)
{
    inner_next = next;
    table->clFlush = inner_flush;
    return true;
}

static bool start_outer(union layer_table *table, const union layer_table *next)
{
    outer_next = next;
    table->clFlush = outer_flush;
    return true;
}

static bool decline(union layer_table *table, const union layer_table *next UNUSED)
{
    table->clFlush = NULL;
    return false;
}

START_TEST(layers_stack_in_order_and_only_if_asked_for)
{
    static const union api_table end = {.clFlush = flush};
    static const struct layer inner = {.start = start_inner, .serves_others = true};
    static const struct layer off = {.start = decline};
    static const struct layer outer = {.start = start_outer};
    const struct layer *const layers[] = {&inner, &off, &outer};
    const struct chain_end whole = {&end, API_SLOTS};
    ck_assert_ptr_eq(chain_start(layers, 2, &whole), &end);
    ck_assert_int_eq(chain_start(layers, 3, &whole)->clFlush(NULL), 12);
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("chain");
    TCase *tests = tcase_create("chain");
    tcase_add_test(tests, all_layers_work_over_a_short_table_with_holes);
    tcase_add_test(tests, layers_stack_in_order_and_only_if_asked_for);
    suite_add_tcase(suite, tests);
    return suite;
}
