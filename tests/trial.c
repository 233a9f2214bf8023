/* The trial load, overlap, and doctor. */
#include "harness.h"

#define CONCURRENT "put .config/oclmux/c.ini '[driver %s]\\nconcurrent = yes\\n' a b c; "

TEST(a_driver_that_dies_at_any_step_costs_only_itself)
{
    static const char *const steps[] = {"open", "query", "devices"};
    static const char *const ways[][2] = {{"segv", "crashed with SIGSEGV"},
                                          {"abort", "crashed with SIGABRT"},
                                          {"exit", "exited with status 3"}};
    for (size_t step = 0; step < LENGTH(steps); step++)
        for (size_t way = 0; way < LENGTH(ways); way++)
            EXPECT(keep_format("mock a; mock b %s=%s; mock c; client platforms", steps[step],
                               ways[way][0]),
                   0, "a\nc\n",
                   keep_format("oclmux: skipped driver b (*/v/b.icd): it %s during a trial load "
                               "(see `oclmux doctor`)\n",
                               ways[way][1]));
}

TEST(a_crash_among_overlapping_drivers_is_traced_to_its_own)
{
    EXPECT(CONCURRENT "mock a delay=200; mock b query=segv; mock c delay=200; client platforms", 0,
           "a\nc\n", "oclmux: skipped driver b *");
}

TEST(a_crash_is_retried_on_each_start)
{
    EXPECT("mock a; mock b query=segv if=broken; touch broken; client platforms; client platforms",
           0, "a\na\n", "oclmux: skipped*\noclmux: skipped*");
    PRINTS("rm broken; client platforms", "a\nb\n");
}

TEST(a_hang_is_believed_for_a_while)
{
    DO("mock a; mock b query=hang if=stuck log=loads; touch stuck");
    EXPECT("export OCL_PROBE_TIMEOUT=2; client platforms; client platforms; cat loads", 0,
           "a\na\ntrial\n",
           "oclmux: skipped driver b*timed out: no answer in 2.00 s*\noclmux: skipped driver "
           "b*timed out*");
    PRINTS("rm stuck; OCL_PROBE_TIMEOUT=30 client platforms", "a\nb\n");
    EXPECT("touch stuck libb.so; export OCL_PROBE_TIMEOUT=1; client platforms; rm stuck; sleep 5; "
           "client platforms",
           0, "a\na\nb\n", "oclmux: skipped driver b*");
}

TEST(the_timeout_holds_for_each_step_not_for_all)
{
    PRINTS("for n in a b c d; do mock $n delay=700; done; OCL_PROBE_TIMEOUT=2.5 client platforms",
           "a\nb\nc\nd\n");
}

TEST(of_two_that_abort_together_one_stays)
{
    EXPECT("mock a rival=LLVM; mock b rival=LLVM; mock c; client platforms", 0, "a\nc\n",
           "oclmux: skipped driver b*it works alone, but not beside the other drivers*");
}

TEST(a_driver_that_fails_in_company_goes_first)
{
    PRINTS("mock a sets=TAKEN; mock b after=TAKEN; client platforms; client platforms",
           "a\nb\na\nb\n");
}

/* Two drivers that each bring a libshared.so.1, of which only b's has the version that b needs. */
#define CLASH(runtime) \
    "echo 'void f(void) {}' >f.c; echo 'void f(void); void g(void) { f(); }' >g.c; mkdir a b;for " \
    "n in 1 2; do d=$(echo $n | tr 12 ab); echo \"V$n { global: f; };\" >map;  cc -shared -fPIC " \
    "f.c -o $d/" runtime ".0.$n -Wl,--version-script=map,-soname," runtime "; ln -s " runtime \
    ".0.$n $d/" runtime ";done; cc -shared -fPIC g.c -o b/libneeds.so b/" runtime \
    " -Wl,-rpath,$PWD/b;driver a/liba.so name=a; patchelf --add-needed " runtime \
    " a/liba.so; patchelf --set-rpath $PWD/a a/liba.so; put v/a.icd $PWD/a/liba.so;driver " \
    "b/libb.so name=b; patchelf --add-needed libneeds.so b/libb.so; patchelf --set-rpath $PWD/b " \
    "b/libb.so; put v/b.icd $PWD/b/libb.so"

TEST_IF(a_library_clash_is_solved_by_order, "plain")
{
    DO(CLASH("libshared.so.1"));
    PRINTS("client platforms", "a\nb\n");
    EXPECT("OCL_PROBE=never client platforms", 0, "a\n",
           "oclmux: skipped driver b (*): it needs V2, which */a/libshared.so.1 lacks; another "
           "driver loaded that copy first; add */b/libshared.so.1.0.2 to LD_PRELOAD*");
}

TEST_IF(run_puts_a_drivers_newer_runtime_before_the_programs, "plain")
{
    DO(CLASH("libstdc++.so.6") "; rm v/a.icd; mock c; cp $BUILT/client old; patchelf --add-needed "
                               "libstdc++.so.6 old; patchelf --set-rpath $PWD/a:$TREE/lib old");
    EXPECT("./old platforms", 0, "c\n",
           "oclmux: skipped driver b*the program loaded that copy first; add * to LD_PRELOAD, or "
           "start the program with `oclmux run`*");
    PRINTS("oclmux run ./old platforms", "b\nc\n");
}

TEST(a_result_is_remembered_until_a_driver_changes)
{
    PRINTS("mock a log=loads; client platforms; client platforms; cat loads",
           "a\na\ntrial\nprogram\nprogram\n");
    PRINTS("rm loads; mock a log=loads; client platforms; OCL_PROBE=always client platforms; "
           "OCL_PROBE=never client platforms; cat loads",
           "a\na\na\ntrial\nprogram\ntrial\nprogram\nprogram\n");
}

TEST(a_driver_that_turns_bad_takes_down_one_process)
{
    PRINTS("mock a; mock b query=segv if=broken; client platforms", "a\nb\n");
    EXPECT("touch broken; quietly client platforms; echo $?; client platforms", 0, "139\na\n",
           "*oclmux: skipped driver b*");
    PRINTS("rm v/* broken; mock c devices=segv if=broken; client devices", "c-0\n");
    EXPECT("touch broken; quietly client devices; echo $?; client devices", 0, "139\n",
           "*oclmux: skipped driver c*");
}

TEST(bad_state_changes_only_speed)
{
    const char *const damage[] = {
        "head -c 9000 /dev/urandom >$f", "truncate -s 100 $f", "rm $f; mkdir $f",
        "rm -r $f; ln -s ../victim $f",  "chmod 777 oclmux-*", "rm -r oclmux-*; touch oclmux-$UID",
        "rm oclmux-*; ulimit -f 4"};
    EXPECT("mock a; mock b open=segv; client platforms; ls oclmux-*/trial-* >name; touch victim", 0,
           "a\n", "oclmux: skipped*");
    for (size_t i = 0; i < LENGTH(damage); i++)
        EXPECT(keep_format("f=$(cat name); %s; client platforms; test ! -s victim", damage[i]), 0,
               "a\n", "oclmux: skipped driver b*");
}

TEST_IF(foreign_state_is_not_used, "root")
{
    PRINTS("mock a log=loads; client platforms; chown -R 65534 oclmux-0; client platforms; grep -c "
           "trial loads",
           "a\na\n2\n");
}

TEST(many_processes_share_one_trial)
{
    PRINTS("mock a log=loads delay=300; for n in {1..64}; do client platforms >out$n & done; wait; "
           "cat out* | grep -c a; grep -c trial loads",
           "64\n1\n");
}

TEST(the_helper_shows_the_program_nothing_and_gets_nothing)
{
    PRINTS("mock a chatter reenter; OCL_RECORD=r OCL_TRACE_FILE=t%p client platforms; ls r t[0-9]* "
           "| grep -c '[0-9]'",
           "chatter\na\n2\n");
    PRINTS("mock a signs=asked awaits=go; client open_secret platforms & until_true test -e "
           "asked;ls -l /proc/[0-9]*/fd/77 2>/dev/null | grep -c $PWD/secret; touch go; wait",
           "1\na\n");
}

/* Each waits for the next, so they only finish if they run at once. */
TEST(concurrent_drivers_overlap)
{
    PRINTS(CONCURRENT "mock a signs=1 awaits=2; mock b signs=2 awaits=3; mock c signs=3 awaits=1; "
                      "OCL_PROBE=never client platforms",
           "a\nb\nc\n");
}

TEST(doctor_tells_the_causes_apart)
{
    DO("mock ok; mock off; mock crash open=abort; mock none error=-6; mock rusticl cpus=0; mock "
       "arm; mock narrow;printf '\\x2a' | dd of=libarm.so bs=1 seek=18 conv=notrunc "
       "status=none;printf '\\x03' | dd of=libnarrow.so bs=1 seek=4 conv=notrunc status=none;mock "
       "needy; patchelf --add-needed libgone.so.7 libneedy.so");
    EXPECT("oclmux doctor --drivers '!off'", 1,
           "*Settings\n  --drivers=!off\n*  arm: wrong-architecture\n*built for another processor* "
           " crash: crashed\n*SIGABRT*  narrow: wrong-architecture\n*-bit library*  needy: "
           "missing-dependency*it needs libgone.so.7*LD_LIBRARY_PATH*  none: no-hardware*  off: "
           "disabled\n*left out by --drivers=!off\n  ok: loaded (1 platform, 1 device, *  rusticl: "
           "needs-variable*set RUSTICL_ENABLE=*4 things to mend.\n",
           "");
    PRINTS("OCL_DRIVERS=ok,none oclmux doctor --json | jq '.ok, (.drivers[] | select(.name == "
           "\"ok\") | .load_ns > 0)'",
           "true\ntrue\n");
}

TEST_IF(doctor_names_the_group_of_a_closed_device, "root")
{
    EXPECT("own_tree; mock a cpus=0; put .config/oclmux/a.ini '[driver a]\\nnodes = ~/node*'; "
           "touch node0; chmod -R a+rX .; chgrp video node0; chmod 660 node0;as_nobody "
           "tree/bin/oclmux doctor",
           1, "*a: no-access*you cannot open */node0, which belongs to the group video*", "");
}

TEST(doctor_finds_cards_with_no_platform_or_two)
{
    EXPECT("mock a gpus=1 pci=3b vendor=0x1002; mock b gpus=1 pci=3b vendor=0x1002;put "
           "pci/0000:3b:00.0/class 0x030000; put pci/0000:3b:00.0/vendor 0x1002; put "
           "pci/0000:5e:00.0/class 0x030200; put pci/0000:5e:00.0/vendor 0x10de;oclmux doctor",
           1,
           "*Problems\n  hardware without a driver: no platform offers the nvidia card at "
           "0000:5e:00.0; unpack libnvidia-opencl.so.1*\nNotes\n  devices 0 and 1 are one card, "
           "a-0, offered by both a and b*",
           "");
}

TEST_IF(doctor_says_which_library_a_program_gets, "plain")
{
    PRINTS("mock a; oclmux doctor client",
           "*  gets */stage/*libOpenCL.so.1, which is this loader\n*");
    EXPECT("cp $BUILT/client other; patchelf --remove-rpath other; oclmux doctor ./other", 1,
           "*remedy  start it with `oclmux run -- ./other`*", "");
    EXPECT("put script '#!/bin/sh\\ntouch ran'; chmod +x script; oclmux doctor ./script; test ! -e "
           "ran",
           0, "*links to no libOpenCL*", "");
}

TEST_IF(list_describes_a_real_device, "real")
{
    PRINTS("real pocl; oclmux list",
           "platform 0: Portable Computing Language (OpenCL *)\n  driver pocl: /*libpocl.so*, from "
           "*/v/pocl.icd\n  device 0: * (cpu)\n    OpenCL *, OpenCL C *, work-groups up to *, "
           "fp64\n    memory *iB, largest buffer *");
}

TEST(list_keeps_drivers_off_its_output)
{
    EXPECT("mock a chatter gpus=1 pci=3b; oclmux list --json | jq -c '.platforms[0].devices[0] | "
           "[.type, .pci, .uuid]'",
           0, "[\"gpu\",\"0000:3b:00.0\",\"3b000000-0000-0000-0000-000000000000\"]\n", "chatter\n");
}

TEST(a_copy_that_offers_nothing_shadows_nothing)
{
    PRINTS("mock a; driver new/liba.so platforms=0; OCL_VENDOR_PATH=new/liba.so client platforms",
           "a\n");
}

TEST(a_crash_in_describing_a_device_is_caught_too)
{
    EXPECT("mock a; mock b clGetDeviceInfo=segv; OCL_DEVICES=cpu client platforms", 0, "a\n",
           "oclmux: skipped driver b*");
}

TEST(a_crash_in_a_drivers_own_thread_is_not_blamed_on_another)
{
    EXPECT("mock a later=abort; mock b delay=1500; client platforms", 0, "b\n",
           "oclmux: skipped driver a *");
}
