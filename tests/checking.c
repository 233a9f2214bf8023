/* `oclmux check`. */
#include "check/expression.h"
#include "harness.h"

/* One error, with this text, and then `rest`. The driver's own remarks are left out. */
static void finds(const char *scene, const char *error, const char *rest)
{
    PRINTS(keep_format("oclmux check -o found client %s 2>/dev/null; echo $?; cat found", scene),
           keep_format("1\nerror[%s\n%s1 finding*\n", error, rest));
}

TEST_IF(errors_are_explained_with_their_values, "real")
{
    static const char *const cases[][2] = {
        {"large_group", "a work-group of 8192 work-items is beyond the limit of *, 4096"},
        {"required_group", "kernel fixed requires the local size [32, 1, 1], not [64]"},
        {"unset_argument", "argument 2 (factor) of kernel scale was never set"},
        {"argument_index", "kernel scale has 3 arguments, so there is no argument 3"},
        {"host_pointer",
         "a host pointer is given, but the flags CL_MEM_READ_ONLY do not say what to do with it"},
        {"read_past_end", "4096 bytes at offset 16 go past the end of mem#2, which has 4096"},
        {"kernel_name", "program#1 has no kernel \"scal\"; its kernels are: scale"},
        {"not_built", "program#2 was never built"},
        {"no_profiling", "the queue of event#1 was created without profiling"},
        {"no_accelerator", "the platform has no device of type CL_DEVICE_TYPE_ACCELERATOR; the "
                           "devices here are: * (CL_DEVICE_TYPE_CPU on platform#1)"},
    };
    DO("real pocl");
    for (size_t i = 0; i < LENGTH(cases); i++)
        finds(cases[i][0], keep_format("call-failed]: %s", cases[i][1]),
              "  in * at */mistakes.c:*  fix: *");
    finds("uneven_groups=50", "call-failed]: global size 1000 is not a multiple of local size 64",
          "  in make_uneven_groups at */mistakes.c:*| *clEnqueueNDRangeKernel(*\n  seen 50 times*  "
          "fix: round the global size up to 1024 *");
    finds("host_pointer_as_buffer",
          "bad-argument]: argument 1 (in) of kernel scale takes a cl_mem, and the value is none",
          "*");
    finds("local_memory", "over-limit]: kernel tile needs * bytes of local memory, beyond the *",
          "*");
}

TEST_IF(consequences_belong_to_their_cause, "real")
{
    DO("real pocl");
    finds("failed_build", "build]: program#2 does not build for *",
          "*'missing'*\n        2 |     x[0] = missing;\n          |            ^\n* later calls "
          "failed because of this\n*");
    finds("argument_size",
          "call-failed]: argument 2 (factor) of kernel scale is a float of 4 bytes, not 8",
          "*  1 later call failed*");
    finds("large_buffer", "call-failed]: * bytes is beyond the largest allocation on *",
          "*  1 later call failed*");
    finds("begin 'build=#include <stdio.h>' end >/dev/null", "build]: *",
          "*  fix: OpenCL C has no C library*");
}

TEST_IF(a_correct_program_has_no_finding, "real")
{
    EXPECT("real pocl mesa; oclmux check client probes begin compute callback look_for_timing=0 "
           "end >out; grep -c . out",
           0, "4\n",
           "error[call-failed]: the queue of event#* was created without profiling\n*1 finding\n");
    EXPECT("oclmux check client probes begin compute callback end; oclmux check saxpy", 0,
           "saxpy: all*", "0 findings\n0 findings\n");
}

TEST_IF(lifetimes_are_followed, "real")
{
    DO("real pocl");
    finds("leak=100",
          "leak]: 100 memory objects (100.0 KiB) from clCreateBuffer were never released",
          "  in make_leak at *");
    EXPECT("oclmux check client leak=3", 0, "",
           "note[held-at-exit]: 3 objects (3.0 KiB) still held at exit*0 findings, 1 note\n");
    finds("use_after_release", "use-after-release]: context#2 is used after its last release",
          "*    created by *mistakes.c:*\n    last released by *");
    finds("double_release", "double-release]: context#2 is released once too often", "*");
    finds("released_argument",
          "use-after-release]: mem#3, still argument 1, is used after its last release", "*");
    finds("mixed=0", "mixed-contexts]: queue#2 belongs to context#2, but mem#2 to context#1", "*");
    finds("never_unmapped", "never-unmapped]: a mapping of 64 bytes of mem#2 was never unmapped",
          "*");
    DO("mock z cpus=1");
    finds("mixed=1", "mixed-platforms]: queue#2 belongs to platform#2, but mem#2 to platform#1",
          "*");
}

TEST_IF(hangs_and_crashes_name_the_commands, "real")
{
    const char *kernel =
        "*      kernel k global=[128] local=[64] on queue#1, enqueued by launch at */mistakes.c:*";
    DO("real pocl; timeout 20 client uneven_groups");
    EXPECT("oclmux check --hang 6 client endless_kernel", 1, "",
           keep_format("error[hang]: clFinish has not returned after 6.00 s\n%s", kernel));
    EXPECT("oclmux check --hang 3 client unset_event", 1, "",
           "error[hang]: clEnqueueReadBuffer*event#1, a user event whose status was never set*");
    finds("crashing_kernel", "crash]: client (pid *) was killed by SIG* *side *", kernel);
}

TEST_IF(races_fold_into_one_finding_for_each_line, "real")
{
    EXPECT("oclmux check --races client reduction=4", 1, "",
           "error[race]: Read-write data race at global memory in kernel k, line 4\n*x[i] += x[i + "
           "step] + 1;*  seen * times*  fix: barrier() only orders the work-items of one "
           "work-group*\n1 finding\n");
    EXPECT("oclmux check --races client reduction=1", 0, "", "0 findings\n");
    EXPECT("oclmux check --races client out_of_bounds", 1, "",
           "error[bad-access]: Invalid write of size 4 at global memory in kernel k, line 2\n*seen "
           "232 times*1 finding\n");
}

TEST(races_says_how_to_get_oclgrind)
{
    EXPECT("put .config/oclmux/a.ini '[driver oclgrind]\\nnames = libgone.so'; oclmux check "
           "--races true",
           1, "", "oclmux: --races needs Oclgrind's driver*");
}

TEST(what_pocl_cannot_show_is_shown_on_mocks)
{
    DO("mock a version=2.1 slots=146");
    finds("newer_function",
          "call-failed]: clCreateBufferWithProperties is from OpenCL 3.0, but a-0 has OpenCL 2.1",
          "*");
    EXPECT("MOCK_BUILD_LOG=\"x.cl:1:1: error: use of type 'double' requires cl_khr_fp64\" oclmux "
           "check client begin",
           1, "", "*fix: this device has no cl_khr_fp64*");
    EXPECT("mock a hole=47; oclmux check client begin launch finish end", 1, "-59\n",
           "error[call-failed]: clFinish failed with CL_INVALID_OPERATION; the cause is not "
           "known\n*kernel scale*");
}

TEST(an_injected_failure_counts_only_if_it_is_ignored)
{
    EXPECT("mock a; oclmux check --inject clCreateBuffer:-4:3 client begin buffers end", 0,
           "0 -4\n", "note[injected]: OCL_INJECT made clCreateBuffer fail*");
    EXPECT("oclmux check --inject clCreateKernel:-6:2 client unset_argument", 1, "",
           "error[injected]: *fix: the program went on as if the call had succeeded*");
}

TEST_IF(findings_gate_ci, "lines")
{
    PRINTS("mock a; oclmux check --json -o - client leak=20 | jq -c '.findings[] | [.kind, "
           ".severity, .site.function, .site.line > 0]'",
           "[\"leak\",\"error\",\"make_leak\",true]\n");
    EXPECT("put known '# ours\\r\\nLEAK mistakes.c\\r\\n'; oclmux check --suppress known client "
           "leak=20",
           0, "", "0 findings, 1 suppressed\n");
    EXPECT("put known 'leak other.c'; oclmux check --suppress known client leak=20", 1, "",
           "error[leak]*");
    PRINTS("oclmux record -o r client leak=20; oclmux report r",
           "*error[leak]: 20 memory objects*");
}

TEST_IF(a_site_without_debug_information_is_an_object_and_offset, "lines")
{
    EXPECT("mock a; objcopy --strip-all $BUILT/client bare; oclmux check ./bare leak=20", 1, "",
           "*  in */bare+0x*");
    PRINTS("cp $BUILT/client old; oclmux record -o r ./old leak=20; touch -d yesterday old; oclmux "
           "report r",
           "*  in */old+0x*");
}

TEST(rule_expressions_follow_c_and_never_guess)
{
    struct process process = {0};
    struct open_call open = {
        .call = {.is = &api_calls[API_clSVMAlloc], .arg = {[2] = {UINT64_MAX - 1, NULL}}}};
    const struct scope scope = {&(struct model){.process = &process}, &open, 0};
    ck_assert_str_eq(
        expression_fill(&scope, "{2 + 3 * 4 - 1} {(7 + 1) % 5} {6 & 4 - 1} {!0 == 1} {nothing}"),
        "13 3 2 1 ?");
    ck_assert(expression_holds(&scope, "size + 5 > size && (nothing || CL_MEM_READ_ONLY == 4)"));
    ck_assert(!expression_holds(&scope, "!nothing") &&
              !expression_holds(&scope, "1 && nothing > 0"));
}

TEST(shared_memory_may_be_freed_while_mapped_but_not_twice)
{
    EXPECT("mock a; oclmux check client shared_memory=1", 0, "", "0 findings\n");
    finds("shared_memory=2", "double-release]: 64 bytes from clSVMAlloc are freed twice", "*");
}

TEST(counting_devices_is_a_mistake_only_if_the_program_then_fails)
{
    EXPECT("mock a; oclmux check client count_accelerators=0", 0, "",
           "note[call-failed]: *0 findings, 1 note\n");
    EXPECT("oclmux check client count_accelerators=3", 1, "",
           "error[call-failed]: the platform has no device*");
}

TEST_IF(processes_under_a_script_are_accounted_for, "plain")
{
    EXPECT("mock a; oclmux check bash -c 'client begin die=11; exit $?'", 1, "",
           "*error[ended]: client (pid *) ended by a signal*");
    EXPECT("oclmux check sh -c 'client begin await=go >out & until grep -qs waiting out; do sleep "
           "0.1; done' 2>&1; touch go",
           0, "*may still be running*", "");
}

TEST_IF(findings_skip_the_cxx_wrappers, "plain")
{
    DO("mock a; put CL/wrap.hpp 'static inline int wrap(void) { return clFlush(0) + 1; }';put m.c "
       "'#include <CL/cl.h>\\n#include \"CL/wrap.hpp\"\\nint main(void) {\\n return wrap() + "
       "35;\\n}'");
    for (int level = 0; level <= 2; level += 2)
        EXPECT(
            keep_format("cc -g -O%d -DCL_TARGET_OPENCL_VERSION=120 m.c $LIB -o m; oclmux check ./m",
                        level),
            1, "", "*  in main at */m.c:4\n*");
}
