/* The compiler compares each row of extensions.def with the type that the Khronos headers give the
 * function. A release of the headers knows only some of the rows, and judges those. */
#include "api/calls.h"
#include "support/unit.h"

typedef struct unknown *unknown_fn;

/* Ours, which oclmux.h calls so. */
typedef cl_int (*clPushRangeOCLMUX_fn)(const char *name);
typedef cl_int (*clPopRangeOCLMUX_fn)(void);

#ifndef cl_khr_command_buffer_multi_device
#define clRemapCommandBufferKHR_fn unknown_fn
#endif
#ifndef cl_intel_program_scope_host_pipe
#define clEnqueueReadHostPipeINTEL_fn unknown_fn
#define clEnqueueWriteHostPipeINTEL_fn unknown_fn
#endif
#ifndef cl_pocl_content_size
#define clSetContentSizeBufferPoCL_fn unknown_fn
#endif
#ifndef cl_ext_buffer_device_address
#define clSetKernelArgDevicePointerEXT_fn unknown_fn
#endif
/* These have no macro of their own, and came in the same release as this constant. */
#ifndef CL_SEMAPHORE_EXPORTABLE_KHR
#define clCommandSVMMemcpyKHR_fn unknown_fn
#define clCommandSVMMemFillKHR_fn unknown_fn
#define clReImportSemaphoreSyncFdKHR_fn unknown_fn
#endif

/* The headers' type for a row of each revision. The first release with this macro has 0.9.5. */
#define THEIRS_ANY(name) name##_fn
#define THEIRS_COMMANDS_ANY(name) name##_fn
#ifdef CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION
#define THEIRS_COMMANDS_OLD(name) unknown_fn
#define THEIRS_COMMANDS_NEW(name) name##_fn
#else
#define THEIRS_COMMANDS_OLD(name) name##_fn
#define THEIRS_COMMANDS_NEW(name) unknown_fn
#endif

#define IS(type, other) __builtin_types_compatible_p(type, other)

#define EXTENSION(id, name, revision, type, kind, group, role, ...) \
    _Static_assert(IS(THEIRS_##revision(name), type(*)(API_PARAMS(__VA_ARGS__))) || \
                       IS(THEIRS_##revision(name), unknown_fn), \
                   #id " differs from the headers");
#include "api/extensions.def"
#undef EXTENSION

static const bool is_judged[API_CALLS] = {
#define EXTENSION(id, name, revision, ...) [API_##id] = !IS(THEIRS_##revision(name), unknown_fn),
#include "api/extensions.def"
#undef EXTENSION
};

/* So many does the oldest release that we build with know. */
START_TEST(the_headers_judge_most_rows)
{
    size_t judged = 0;
    for (size_t id = 0; id < API_CALLS; id++)
        judged += is_judged[id];
    ck_assert_uint_ge(judged, 46);
}
END_TEST

/* No release has both signatures of a recording command, so the one is held to the other. */
START_TEST(the_two_revisions_differ_only_in_their_properties)
{
    for (const struct api_call *old = api_calls; old < api_calls + API_CALLS; old++) {
        if (old->revision != REVISION_COMMANDS_OLD)
            continue;
        const struct api_call *new = &api_calls[api_find(old->name)];
        ck_assert_uint_eq(new->revision, REVISION_COMMANDS_NEW);
        ck_assert_uint_eq(new->count, old->count + 1);
        ck_assert_str_eq(new->param[2].name, "properties");
        ck_assert_mem_eq(new->param, old->param, 2 * sizeof *old->param);
        ck_assert_mem_eq(new->param + 3, old->param + 2, (old->count - 2U) * sizeof *old->param);
    }
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("signatures");
    TCase *tests = tcase_create("extensions");
    tcase_add_test(tests, the_headers_judge_most_rows);
    tcase_add_test(tests, the_two_revisions_differ_only_in_their_properties);
    suite_add_tcase(suite, tests);
    return suite;
}
