/* Recording, device times, and the readers. */
#include "harness.h"

#define COUNT(call) \
    "oclmux report --json r | jq '.calls[] | select(.name == \"" call "\") | .count'"

TEST(any_death_leaves_every_call)
{
    static const char *const deaths[] = {"die=9", "die=11", "quick_exit=1"};
    DO("mock a");
    for (size_t i = 0; i < LENGTH(deaths); i++)
        PRINTS(keep_format(
                   "rm -rf r; OCL_RECORD=r quietly client begin arguments=5000 %s 2>err; " COUNT(
                       "clSetKernelArg"),
                   deaths[i]),
               "5003\n");
    PRINTS("rm -r r; oclmux record -o r client begin arguments=100 exec; " COUNT("clSetKernelArg"),
           "111\n");
    PRINTS("rm -r r; mock a clFinish=kill; OCL_RECORD=r quietly client begin finish; oclmux show r "
           "| tail -n 1",
           "0.* [*] clFinish(queue#1) <unfinished ...>\n");
}

TEST(threads_and_children_share_a_folder_in_time_order)
{
    PRINTS("mock a; oclmux record -o r client begin threads=2000 fork threads=2000 fork;ls r | wc "
           "-l; oclmux show r >all; grep -c clSetKernelArg all; sort -c -s -n -k1,1 all; stat -c "
           "%a r r/* | uniq",
           "2\n48003\n700\n600\n");
    PRINTS("oclmux show -e clCreateContext --sites r | head -n 1; oclmux show --pid $(grep -m1 -oP "
           "'(?<=/)\\d+(?=])' all) r | wc -l",
           "* from *\n2000\n");
}

TEST(runs_that_share_a_folder_are_told_apart)
{
    DO("mock a; oclmux record -o r client begin arguments=10; OCL_RECORD=r client begin fork "
       "arguments=100");
    EXPECT(COUNT("clSetKernelArg") "; oclmux show r | head -n 1", 0, "216\n0.* [run 1] *",
           "oclmux: r holds 2 runs, and all are read; --run 2 picks the latest\n*");
    PRINTS("oclmux show --run 2 -e clSetKernelArg r | wc -l", "203\n");
    EXPECT("oclmux show --run 3 r", 1, "", "oclmux: r: it has no run 3, only 2\n");
}

TEST(brief_threads_exhaust_nothing)
{
    PRINTS("mock a; ulimit -n 64; OCL_RECORD=r client begin brief_threads=4000; " COUNT(
               "clFlush") "; test $(du -sk r | cut -f1) -lt 2000",
           "4000\n");
}

TEST(a_call_takes_few_bytes)
{
    DO("mock a; OCL_RECORD=r client begin arguments=200000; test $(cat r/* | wc -c) -lt $((200000 "
       "* 32))");
}

TEST(only_selected_calls_are_shown)
{
    PRINTS("mock a; oclmux record -o r -e '*NDRange*,errors' --inject clFinish:-5 client begin "
           "launch finish end >out; oclmux show r | cut -d' ' -f3-",
           "clEnqueueNDRangeKernel(queue#1, kernel#1 \"scale\", *\nclFinish(queue#1) = "
           "CL_OUT_OF_RESOURCES (injected) <*>\n");
    PRINTS("OCL_TRACE=sync OCL_RECORD=s client begin launch finish 2>err; oclmux show s | wc -l; "
           "oclmux report s | grep -c 'Only some'",
           "0\n1\n1\n");
}

TEST(a_size_limit_stops_the_recording_not_the_program)
{
    EXPECT("mock a; ulimit -f 300; OCL_RECORD=r client begin arguments=100000 finish", 0, "0\n",
           "oclmux: recording to */r stopped: File too large; the program goes on\n");
    EXPECT("oclmux show r | wc -l; oclmux report r >out", 1, "*\n",
           "*recording stopped early (File too large), and about * later calls were lost\n");
    EXPECT("(ulimit -f 4; OCL_RECORD=s client begin finish); oclmux show s", 1, "0\n",
           "*stopped*could not record*holds no recording that can be read\n");
    EXPECT("oclmux record -o /dev/null/r true", 1, "",
           "oclmux: cannot record to /dev/null/r: Not a directory\n");
}

TEST_IF(a_full_disk_stops_the_recording_not_the_program, "root")
{
    EXPECT("mock a; mkdir r; unshare -m sh -c 'mount -t tmpfs -o size=512k none r; OCL_RECORD=r "
           "client begin threads=100000 finish; oclmux report r >out'",
           1, "0\n",
           "oclmux: recording to */r stopped: No space left on device; the program goes "
           "on\noclmux: r/*: recording stopped early (No space left on device)*");
}

TEST(damage_costs_only_its_chunk)
{
    DO("mock a; OCL_RECORD=r client begin arguments=50000 finish >out; cp -r r cut; truncate -s "
       "100000 cut/*;printf garbage | dd of=$(ls r/*) bs=1 seek=100000 conv=notrunc status=none");
    EXPECT("oclmux show r >all; tail -n 1 all; test $(wc -l <all) -gt 40000", 0, "*clFinish*",
           "oclmux: r/*: skipped * damaged bytes; the rest was read\n");
    EXPECT("oclmux export -o x.json cut; jq '.traceEvents | length > 1000' x.json", 0, "true\n",
           "oclmux: cut/*: cut short at 100000 of * bytes*");
    EXPECT(
        "echo text >r/x.oclmux; head -c 999 $BUILT/client >r/y.oclmux; oclmux report r | head -n 1",
        0, "* calls by 1 process*", "*y.oclmux: it is not a recording*");
    EXPECT("oclmux show nowhere", 1, "", "oclmux: nowhere: No such file or directory\n");
}

TEST(large_arguments_are_kept_whole)
{
    DO("mock a; OCL_RECORD=r OCL_TRACE_FILE=t client begin long_wait=100000 long_source=50000000 "
       "end; test $(wc -c <t) -lt 10000");
    PRINTS("grep -o -e '99936 more' -e '50000000 bytes' t; oclmux show --full -e clWaitForEvents r "
           "| grep -o 'event#1' | wc -l;oclmux show --full -e '*Source' r | tail -n 1 | tr -cd x | "
           "wc -c; oclmux report r | grep -c finding || true",
           "99936 more\n50000000 bytes\n100000\n50000001\n0\n");
}

TEST(a_recording_of_each_format_version_opens_whole)
{
    DO("oclmux show --full $SOURCE/data/version-1 | diff - $SOURCE/data/version-1.txt");
    PRINTS("oclmux report --json $SOURCE/data/version-1 | jq -c '[.kernels[0].device.count, "
           ".findings[0].message]'",
           "[3,\"global size 1000 is not a multiple of local size 64\"]\n");
}

TEST_IF(device_times_are_on_the_hosts_clock, "real")
{
    DO("real pocl; oclmux record -o r --device-time client begin compute=20 end");
    PRINTS("oclmux report --json r | jq -c '(.kernels[0] | [.name, .launches, .device.count, "
           ".device.estimated]), [.transfers[] | .bytes, .timed_by], .devices[0].timed'",
           "[\"scale\",20,20,false]\n[4096,\"device\",4096,\"device\"]\n22\n");
    PRINTS("oclmux export -o x.json r; jq -c '.traceEvents | [map(select(.name == \"scale\")), "
           "map(select(.name == \"clEnqueueNDRangeKernel scale\")), map(select(.name == "
           "\"clEnqueueReadBuffer\"))[0], map(.ph)] as [$ran, $asked, $read, $kinds] | [($ran | "
           "length), ([range(20) | $ran[.].ts >= $asked[.].ts] | all), $ran[19].ts + $ran[19].dur "
           "<= $read.ts + $read.dur, ($kinds | map(select(. == \"s\" or . == \"f\")) | length), "
           "($kinds | map(select(. == \"B\" or . == \"E\")))]' x.json",
           "[20,true,true,44,[\"B\",\"E\"]]\n");
    PRINTS("oclmux report r",
           "*on device*scale\n*host to device\n*device to host\n*busy*%  device#1 *");
}

TEST_IF(a_program_cannot_tell_that_it_is_timed, "real")
{
    PRINTS("real pocl; client begin look_for_timing end >plain; oclmux record -o r --device-time "
           "client begin look_for_timing end | diff plain -;oclmux report --json r | jq "
           "'.kernels[0].device.count'",
           "4\n");
}

TEST(sampling_is_unbiased_and_marked)
{
    PRINTS("mock a; oclmux record -o r --device-time=16 client begin periodic=16000;oclmux report "
           "--json r | jq -c '.kernels[0].device | [.count > 800, .count < 1200, .total_ns, "
           ".estimated]'; oclmux report r | grep scale",
           "[true,true,160000000,true]\n ~160.0 ms *");
}

TEST(timing_gives_way_to_drivers_that_cannot)
{
    PRINTS("for flaw in no_profiling fake_times; do mock a $flaw; rm -rf r; oclmux record -o r "
           "--device-time client begin launch finish;oclmux report --json r | jq "
           ".kernels[0].device; done",
           "0\nnull\n0\nnull\n");
    EXPECT("OCL_DEVICE_TIME=1 client platforms", 0, "a\n",
           "oclmux: OCL_DEVICE_TIME=1: device times go into a recording*");
}

TEST_IF(timing_keeps_nothing_alive, "real")
{
    PRINTS("real pocl; oclmux record -o r --device-time client begin let_go; oclmux show r | grep "
           "-c ' ran '",
           "1\n");
}

TEST_IF(a_program_may_exit_from_a_signal_handler, "plain")
{
    DO("mock a; for n in {1..40}; do rm -rf r; OCL_RECORD=r client begin exit_on_alarm=$((n * 37)) "
       "arguments=100000000 || exit; done");
}
