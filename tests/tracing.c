/* The text trace, fault injection, and `oclmux trace`. */
#include "harness.h"

#define TIMELESS " | sed -E 's/ <[0-9.]+ [mun]?s>$//; s/0x[0-9a-f]{5,}/P/g'"
#define WHOLE_LINES \
    "'^(\\[tid [0-9]+\\] )?cl[A-Za-z]+\\([^()]*(\"[^\"]*\"[^()]*)?(\\([0-9]+ bytes\\)[^()]*)?\\) " \
    "(= .*<[0-9.]+ [mun]?s>|<unfinished ...>)$'"

TEST_IF(a_line_shows_arguments_outputs_and_names, "real")
{
    PRINTS("real pocl; OCL_TRACE=1 client uneven_groups 2>&1" TIMELESS,
           "clGetPlatformIDs(8, &platforms, &found) = CL_SUCCESS platforms=[platform#1] "
           "found=1\nclGetDeviceIDs(platform#1, CL_DEVICE_TYPE_ALL, 1, &devices, NULL) = "
           "CL_SUCCESS devices=[device#1]\nclCreateContext(NULL, devices=[device#1], NULL, NULL, "
           "NULL) = context#1\n*clCreateKernel(program#1, \"scale\", NULL) = kernel#1 "
           "\"scale\"\nclCreateBuffer(context#1, CL_MEM_READ_WRITE, size=4096, NULL, NULL) = "
           "mem#1\n*clSetKernelArg(kernel#1 \"scale\", 0, size=8, &mem#2) = "
           "CL_SUCCESS\n*clEnqueueNDRangeKernel(queue#1, kernel#1 \"scale\", 1, NULL, "
           "global=[1000], local=[64], wait=[], NULL) = CL_INVALID_WORK_GROUP_SIZE\n*");
    PRINTS(
        "OCL_TRACE_FILE=t OCL_TRACE=errors quietly client failed_build 2>/dev/null; cat t" TIMELESS,
        "clBuildProgram(program#2, devices=[], NULL, NULL, NULL) = CL_BUILD_PROGRAM_FAILURE\n  | "
        "build log on device#1:\n  | *'missing'*\nclCreateKernel(program#2, \"k\", NULL) = NULL "
        "CL_INVALID_PROGRAM_EXECUTABLE\n*");
    PRINTS("OCL_TRACE=callback,clFlush,clReleaseMemObject OCL_LOG=quiet client begin callback "
           "2>&1" TIMELESS,
           "clReleaseMemObject(mem#3) <unfinished ...>\nclFlush(queue#1) = "
           "CL_SUCCESS\nclReleaseMemObject(mem#3) = CL_SUCCESS\n");
}

TEST(every_call_is_traced_and_recorded_alike)
{
    DO("mock a; OCL_TRACE_FILE=t OCL_RECORD=r client every_call=0 null_handles >out");
    PRINTS("cut -d'(' -f1 t | grep ^cl | sort -u | wc -l", "134\n");
    DO("diff <(cat t" TIMELESS ") <(oclmux show r | cut -d' ' -f3-" TIMELESS ")");
}

TEST(calls_are_selected_by_group_glob_and_failure)
{
    const char *calls = "client begin launch end 2>&1 | cut -d'(' -f1 | uniq | xargs";
    DO("mock a");
    PRINTS(keep_format("OCL_TRACE='Kernel, !clRelease*' %s", calls),
           "clCreateKernel clSetKernelArg clEnqueueNDRangeKernel\n");
    PRINTS(keep_format("OCL_TRACE='*queue,errors' OCL_INJECT=clReleaseKernel:-5 %s", calls),
           "clCreateCommandQueue clReleaseKernel clReleaseCommandQueue\n");
    PRINTS("OCL_TRACE='*NDRange*' client begin launch 2>&1; OCL_TRACE=0 OCL_TRACE_FILE=t client "
           "begin; test ! -e t",
           "clEnqueueNDRangeKernel(queue#1, kernel#1 \"scale\", *");
    EXPECT("OCL_TRACE=kernal client begin", 0, "",
           "oclmux: OCL_TRACE=kernal: kernal matches no call; *");
}

TEST(a_call_that_crashes_or_hangs_is_already_there)
{
    PRINTS("mock a clFinish=kill; OCL_TRACE=sync quietly client begin finish 2>&1 | cat",
           "clFinish(queue#1)");
    PRINTS("mock a clFinish=hang; OCL_TRACE_FILE=t client begin finish & until_true grep -q "
           "clFinish t; kill $!; wait; OCL_TRACE_FILE=t client default_platform; tail -n 2 t",
           "a\nclFinish(queue#1) <unfinished ...>\nclGetPlatformInfo(*");
}

TEST(threads_and_processes_keep_their_lines_whole)
{
    DO("mock a; many() { for n in 1 2 3; do client begin fork threads=300 & done; wait; }; "
       "OCL_TRACE_FILE=file many; OCL_TRACE=1 many 2>&1 | cat >pipe");
    PRINTS("for f in file pipe; do grep -c 'clSetKernelArg.* = CL_SUCCESS' $f; grep -v Source $f | "
           "grep -Ev " WHOLE_LINES " | head -n 3; done",
           "14409\n14409\n");
    PRINTS("SLURM_PROCID=7 OCL_TRACE_FILE=logs/%h.%r.%p.%% client begin fork arguments; ls logs | "
           "grep -c \"^$(uname -n).7.[0-9]*.%$\"; head -qc 9 logs/*",
           "2\n[rank 7] [rank 7] ");
}

TEST(invalid_pointers_do_not_turn_into_crashes)
{
    PRINTS("mock a; OCL_TRACE_FILE=t OCL_RECORD=r OCL_DEVICE_TIME=1 client wild_pointers; oclmux "
           "show r | cut -d' ' -f3-" TIMELESS,
           "clSetKernelArg(NULL, 0, size=8, P) = CL_INVALID_KERNEL\n*clCreateKernel(NULL, "
           "\"xxxxxxxx\", NULL) = NULL CL_INVALID_PROGRAM\n*");
}

TEST(a_trace_that_cannot_be_written_does_no_harm)
{
    EXPECT("mock a; OCL_TRACE_FILE=/dev/null/t client platforms", 0, "a\n",
           "oclmux: cannot write the trace to /dev/null/t: Not a directory*");
    EXPECT("ulimit -f 8; OCL_TRACE_FILE=t client begin arguments=1000 end", 0, "",
           "oclmux: the trace in */t stopped: File too large; the program goes on\n");
}

TEST(extension_functions_are_traced_by_revision)
{
    const char *copy = "*clCommandCopyBufferKHR(commands#1, NULL, %smem#1, mem#2, src_offset=4, "
                       "dst_offset=8, size=64, 0, NULL, NULL, NULL) = CL_SUCCESS*";
    EXPECT("mock a extensions commands=4; OCL_TRACE=commands client begin commands=0", 0, "",
           keep_format(copy, ""));
    EXPECT("mock a extensions commands=5; OCL_TRACE=commands client begin commands=1", 0, "",
           keep_format(copy, "NULL, "));
    EXPECT("mock a extensions commands=99; OCL_TRACE=platform,commands client begin commands=1 "
           "2>&1 | grep -c untraced",
           0, "5\n", "");
    EXPECT("mock a extensions; mock b extensions; OCL_TRACE='*INTEL' client unified_memory=2", 0,
           "clMemFreeINTEL\nclMemFreeINTEL\n",
           "clHostMemAllocINTEL(context#1, NULL, size=64, 0, NULL) = "
           "0x*clHostMemAllocINTEL(context#2*");
    EXPECT("mock a offers=clOddMOCK; OCL_TRACE=1 client lookup=clOddMOCK", 0, "1 1\n",
           "*  | calls to clOddMOCK are untraced*");
}

TEST_IF(a_real_command_buffer_is_traced, "real")
{
    EXPECT("real pocl; OCL_TRACE=commands client begin commands=$(oclmux list | grep -c 'device 0: "
           "cpu-') end",
           0, "", "*clEnqueueCommandBufferKHR(queues=[], commands#1, wait=[], NULL) = CL_SUCCESS*");
}

TEST(ranges_are_harmless_when_nothing_traces)
{
    DO("mock a; client range=x");
    EXPECT("OCL_TRACE=range client range=solve", 0, "",
           "clPushRangeOCLMUX(\"solve\") = CL_SUCCESS*\nclPopRangeOCLMUX() = CL_SUCCESS*");
}

TEST(chosen_calls_fail)
{
    PRINTS("mock a; OCL_INJECT=clCreateBuffer:CL_MEM_OBJECT_ALLOCATION_FAILURE:4 client begin "
           "buffers=3",
           "1 0\n0 -4\n1 0\n");
    EXPECT("OCL_TRACE=errors OCL_INJECT='clcreatebuffer:out_of_resources:4+, clFinish:-6' client "
           "begin buffers=3 finish",
           0, "1 0\n0 -5\n0 -5\n-6\n",
           "clCreateBuffer(*) = NULL CL_OUT_OF_RESOURCES (injected) <*clFinish(queue#1) = "
           "CL_OUT_OF_HOST_MEMORY (injected)*");
    EXPECT("OCL_INJECT=clFinish:CL_NOPE client begin finish", 0, "0\n",
           "oclmux: OCL_INJECT=clFinish:CL_NOPE: CL_NOPE is no OpenCL error*");
}

TEST(foreign_text_stays_text)
{
    DO("mock a; printf 'kernel=q\"\\\\\\033[31m\\xff\\xc2\\x9b\\xc3\\xa9 name=\\033]0;x\\a' "
       ">liba.so.conf; export MOCK_BUILD_LOG=$'error \\033[2J\"\\xfe';OCL_TRACE_FILE=t "
       "OCL_RECORD=r OCL_DEVICE_TIME=1 client failed_build 2>/dev/null; unset "
       "MOCK_BUILD_LOG;OCL_TRACE_FILE=t OCL_RECORD=r OCL_DEVICE_TIME=1 client begin launch finish "
       "range=$'\\033\"' >out");
    PRINTS("grep -m1 NDRange t", "*kernel#1 \"q\\\"\\\\\\x1b[31m\\xff\\xc2\\x9b\xc3\xa9\"*");
    PRINTS("{ oclmux show --full r; oclmux report r; oclmux list; oclmux doctor; cat t; } "
           "2>/dev/null | iconv -f utf-8 -t utf-8 | grep -c '[[:cntrl:]]' || true",
           "0\n");
    PRINTS("oclmux export -o x.json r 2>/dev/null; { cat x.json; oclmux report --json r "
           "2>/dev/null; oclmux list --json; } | iconv -f utf-8 -t utf-8 | jq -r type",
           "object\nobject\nobject\n");
}

TEST(the_live_trace_loses_nothing_in_bounded_space)
{
    PRINTS("mock a; oclmux trace -e clSetKernelArg -o >(sleep 1; du -sk oclmux-*/ | awk '{ print "
           "$1 < 50000 }'; grep -c CL_SUCCESS) client begin fork threads=200000 | cat; ls "
           "oclmux-*/ | grep live || true",
           "1\n3200003\n");
}

TEST(the_live_trace_ends_with_the_account_of_a_death)
{
    EXPECT("mock a clFinish=kill; quietly oclmux trace -e sync client begin launch=2 finish", 137,
           "",
           "clFinish(queue#1) <unfinished ...>\n+++ client (pid *) was killed by SIGKILL\n+++ in "
           "flight: clFinish(queue#1)\n+++ not known to have finished: kernel scale global=[1024] "
           "local=[64] on queue#1, 2 times, enqueued by *\n");
    EXPECT("oclmux trace client quick_exit=5", 5, "",
           "oclmux: no OpenCL call was seen from client: it may*");
}

TEST(the_program_goes_on_if_the_reader_dies)
{
    EXPECT("mock a; oclmux trace -o t client begin await=go arguments=3000000 finish >out & "
           "until_true grep -q waiting out; kill -9 $!; wait 2>/dev/null;touch go; until_true grep "
           "-q 0 out; ls oclmux-*/ | grep live || true",
           0, "", "*oclmux: the oclmux command that was reading the calls has gone*");
}

TEST(commands_pass_on_signals_and_status)
{
    static const char *const verbs[] = {"run", "trace -o t", "record -o r", "check -o t"};
    DO("mock a");
    for (size_t i = 0; i < LENGTH(verbs); i++) {
        EXPECT(keep_format("oclmux %s -- client begin quick_exit=7", verbs[i]), 7, "", "");
        EXPECT(keep_format("rm -f out; oclmux %s client begin await=never >out & until_true grep "
                           "-q waiting out; kill $!; wait $!",
                           verbs[i]),
               143, "", "");
        EXPECT(keep_format("oclmux %s nowhere", verbs[i]), 127, "",
               "oclmux: cannot run nowhere: No such file or directory\n");
    }
}

TEST(usage_errors_exit_with_2)
{
    static const char *const lines[] = {"",
                                        "frob",
                                        "run",
                                        "record true",
                                        "show",
                                        "show a b",
                                        "export r",
                                        "list --frob",
                                        "list -e 1",
                                        "trace -e nonsense true",
                                        "check --hang soon true",
                                        "run --probe perhaps true",
                                        "run --drivers"};
    for (size_t i = 0; i < LENGTH(lines); i++)
        EXPECT(keep_format("oclmux %s", lines[i]), 2, "", "oclmux: *(see `oclmux --help`)\n");
    PRINTS("oclmux --version; oclmux --help; oclmux record --help",
           PACKAGE_STRING "\nusage: *  check *--device-time[=N]*");
}

TEST(a_closed_pipe_or_a_full_log_does_not_end_the_program)
{
    PRINTS("mock a; OCL_TRACE=1 client begin arguments=20000 finish 2> >(head -n 1 >first)", "0\n");
    PRINTS("head -c 4096 /dev/zero >log; ulimit -f 4; OCL_RECORD=r client begin finish 2>>log",
           "0\n");
}

TEST_IF(a_builds_callback_may_release_its_program, "real")
{
    PRINTS("real pocl; OCL_TRACE_FILE=t OCL_RECORD=r client begin build_and_let_go end 2>err; grep "
           "-c 'build log' t",
           "-11\n1\n");
}

TEST(a_layer_that_has_ended_is_not_called_under_a_partial_trace)
{
    PRINTS(
        "mock a; OCL_TRACE=kernel OPENCL_LAYERS=$BUILT/layer.so client at_exit 2>err | tail -n 2",
        "layer.so: clDeinitLayer*\nlate\n");
}
