/* The library is a good guest. */
#include "harness.h"

TEST_IF(leaves_errno_signals_environment_threads_and_children_alone, "native")
{
    DO("mock a; mock b; put .config/oclmux/a.ini '[driver a]\\nconcurrent=yes\\n[driver "
       "b]\\nconcurrent=yes'");
    DO("client untouched=0; client untouched=0");
    DO("OCL_RECORD=r OCL_TRACE_FILE=t OCL_DEVICE_TIME=1 OCL_PROBE=always client untouched=2");
    DO("OCL_PROBE=always client own_child");
    PRINTS("OCL_PROBE=always client ignore_children close_streams platforms", "a\nb\n");
}

TEST(loads_nothing_before_the_first_call)
{
    DO("mock a log=loads; OCL_RECORD=r OCL_TRACE_FILE=t client; ! ls loads r t 2>/dev/null");
}

TEST(survives_a_driver_that_calls_back)
{
    PRINTS("mock a reenter; mock b reenter=thread; client platforms", "a\nb\n");
    PRINTS("put .config/oclmux/a.ini '[driver a]\\nconcurrent=yes\\n[driver b]\\nconcurrent=yes'; "
           "mock b reenter; client platforms",
           "a\nb\n");
}

TEST_IF(serves_threads_that_race_for_the_first_call, "native")
{
    PRINTS(
        "mock a delay=20 log=loads; mock b; OCL_TRACE_FILE=t OCL_RECORD=r client race=2; cat loads",
        "trial\nprogram\n");
}

TEST(serves_forked_children)
{
    PRINTS("mock a; client platforms fork rig=0 platforms", "a\na\na\n");
}

TEST_IF(serves_a_child_forked_during_start_up, "plain")
{
    DO("mock a signs=asked awaits=forked; OCL_PROBE=never client fork_during_start=1");
}

TEST(serves_exit_handlers_and_destructors)
{
    PRINTS("mock a; OCL_RECORD=r client at_exit in_destructor; oclmux show -e clFinish r | wc -l",
           "late\nlate\n2\n");
}

TEST(serves_a_constructor_under_dlopen)
{
    DO("mock a dlopen=libm.so.6; mock b dlopen=libm.so.6; put .config/oclmux/a.ini '[driver "
       "a]\\nconcurrent=yes\\n[driver b]\\nconcurrent=yes'");
    PRINTS("opener $BUILT/plugin.so 1", "constructor: 2\n2 *");
}

TEST(survives_dlclose_and_never_unloads_a_driver)
{
    PRINTS("mock a log=loads; OCL_RECORD=r opener $LIB 200; grep -c program loads; oclmux show r | "
           "wc -l",
           "1 *\n1\n200\n");
}

TEST(shares_a_process_with_another_copy)
{
    DO("mock a icd2; cp $LIB copy.so; client other_loader=./copy.so");
}

TEST_IF(shares_a_real_driver_with_the_system_loader, "real plain")
{
    DO("real pocl; client other_loader=$(realpath $(ldconfig -p | awk '/libOpenCL.so.1 /{ print "
       "$NF; exit }'))");
}

TEST(works_alone_without_its_helper)
{
    EXPECT("mock a log=loads; mkdir lone; cp $LIB lone; LD_LIBRARY_PATH=lone OCL_TRACE=1 client "
           "chdir default_platform",
           0, "a\n", "clGetPlatformInfo(NULL, CL_PLATFORM_NAME, *");
}

TEST(never_writes_to_a_descriptor_that_the_program_reused)
{
    DO("mock a; OCL_RECORD=r client begin close_all=300 arguments=20000 end; test ! -s own");
    DO("OCL_TRACE_FILE=t client begin close_all=300 arguments=100 end; test ! -s own");
    PRINTS("oclmux show -e clSetKernelArg r | wc -l; grep -c clSetKernelArg t", "20003\n103\n");
}

TEST_IF(survives_the_failure_of_each_allocation_and_file_operation, "plain")
{
    DO("mock a; mock b; put .config/oclmux/a.ini '[driver a]\\nconcurrent=yes\\n[driver "
       "b]\\nconcurrent=yes'");
    PRINTS("for ((n = 1; ; n++)); do rm -rf faulted oclmux-* r;"
           "  FAULT_AT=$n LD_PRELOAD=$BUILT/faults.so OCL_TRACE_FILE=t OCL_RECORD=r "
           "OCL_DEVICES=cpu OCL_INJECT=clFlush:-5"
           "    client devices 2>err >out || { echo fault $n: $?; cat err; };"
           "  test -e faulted || break; "
           "done; cat out; test $n -gt 200",
           "a-0\nb-0\n");
}

TEST_IF(leaks_nothing, "plain")
{
    DO("mock a; mock b; check() { valgrind -q --leak-check=full "
       "--errors-for-leak-kinds=definite,indirect --show-possibly-lost=no"
       " --error-exitcode=1 client begin threads=10 launch "
       "build=x finish end >out; };"
       "check && OCL_TRACE_FILE=t OCL_RECORD=r OCL_DEVICE_TIME=1 check");
}
