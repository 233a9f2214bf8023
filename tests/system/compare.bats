# compare and extract. The other device is mostly the same one, with OTHER defined.
# bats file_tags=real
load helpers

setup() {
    begin_test
    real pocl
}

# kernel TYPE BODY: k.cl, in which i is the work-item and OTHER is 1 in the second build.
kernel() {
    put k.cl '#ifndef OTHER\n#define OTHER 0\n#endif\n%s\n%s\n' \
        "kernel void k(global $1 *out, global const float *in) {" "size_t i = get_global_id(0); $2 }"
}

# captured WORD...: the launches of k.cl, in the folder run.
captured() {
    rm -rf run
    oclmux record -o run --capture -- client "$@" kernel=k.cl >/dev/null
}

other() {
    oclmux compare --against same --against-options=-DOTHER "$@" run
}

# differing STATUS [FLAG...]: the count of elements that differ in the first finding.
differing() {
    exits "$1" other --json "${@:2}" | jq '.findings[0].arguments[0].differing // 0'
}

# bats test_tags=lines
@test "a difference is named with its launch, site, argument, values and pattern" {
    kernel int 'out[i] = in[i] + (OTHER && i % 64 == 63);'
    captured group=64 times=5
    exits 1 other
    prints - <<'.'
        error[differs]: k:1 gives other results on * with -DOTHER than on *, from the same inputs
          in * at *any_kernel.c:*
          argument 0 (out, int): 16 of 1024 differ; the first is [63], 64 against 63
            *last*group*
          0 earlier launches of k and 0 of other kernels agree; each device agrees with itself
          seen in 5 launches of k; the first is shown
          next: `oclmux compare --against oclgrind -k k:1 run` looks for a race or a bad access,
                and `oclmux extract -k k:1 -o bug run` writes a program to send to the vendor

        5 launches compared on *: 0 agree, 5 differ
.
}

@test "rounding passes, and a small real error does not" {
    kernel float 'float x = sqrt(in[i] + 1); out[i] = OTHER ? nextafter(nextafter(x, 0), 0) : x;'
    captured
    differing 0
    differing 1 --tolerance 0
    kernel float 'out[i] = sqrt(in[i] + 1) * (OTHER && i == 9 ? 1.001f : 1);'
    captured
    differing 1
    differing 0 --tolerance 0.01
    prints 0 1024 1 0
}

@test "rounding that cancellation blows up passes" {
    kernel float 'float x = in[1000 - i % 7] * 3.1f; out[i] = (OTHER ? nextafter(x, 0) : x) - 3090;'
    captured
    other --json | jq -c '[.agree, .agree_by_sensitivity]'
    prints '[1,1]'
}

@test "a NaN or an infinity is shown at any tolerance, and two NaNs agree" {
    kernel float 'out[i] = i == 1 ? nan((uint)OTHER) : OTHER && i == 5 ? NAN : OTHER && i == 6 ? INFINITY : 1;'
    captured
    exits 1 other --tolerance 0.9 --json | jq -c '.findings[0].arguments[0] | [.differing, .not_finite, .first]'
    prints '[2,2,{"place":"[5]","captured":"1","other":"nan"}]'
}

@test "integers must match, however large" {
    kernel int 'out[i] = 2000000000 + (OTHER && i == 3);'
    captured
    differing 1 --tolerance 0.5
    prints 1
}

@test "bytes that neither run wrote are no difference" {
    kernel float 'if (i < 10) out[i] = 1;'
    OCL_FILL=nan captured
    differing 0 --tolerance 0
    prints 0
}

@test "a kernel that disagrees with itself is told apart" {
    kernel ulong 'if (!i) *out = __builtin_readcyclecounter();'
    captured
    exits 1 other --json | jq -r '.findings[0] | .kind + " " + .captured_device_rerun'
    prints 'unstable varies'
}

@test "a launch that cannot be built there is not compared, which alone is a failure" {
    kernel int $'\n#if OTHER\n#error no such thing\n#endif\n'
    captured
    exits 1 other
    prints 'note[not-compared]: 1 launch could not be compared' \
        '  k:1: the build fails with CL_BUILD_PROGRAM_FAILURE: *no such thing' '' \
        'error[unchecked]: nothing was compared' '*'
    oclmux record -o run --capture -- client aliases
    other --json | jq -c '[.agree, .complete, .not_compared[].launch]'
    prints '[3,false,"k:1"]'
}

@test "a binary that the same process had built is compared by its source" {
    real oclgrind
    OCL_DRIVERS=pocl oclmux compare --against oclgrind -- client save_binary from_binary
    prints --stderr '1 launch compared on Oclgrind Simulator: 1 agrees, 0 differ'
}

@test "a binary and too large a work-group are listed with their reasons" {
    real oclgrind
    kernel int 'out[i] = 1;'
    OCL_DRIVERS=pocl client save_binary
    OCL_DRIVERS=pocl captured from_binary group=1024
    OCLGRIND_MAX_WGSIZE=256 exits 1 oclmux compare --against oclgrind --json run | jq -r '.not_compared[].reason'
    prints 'its program is a binary for another device*' "its work-groups of 1024 pass the device's limit of 256"
}

# bats test_tags=plain
@test "a crash or a hang of the other driver is a result, and the rest go on" {
    kernel int 'out[(size_t)(OTHER * in[1]) << 42] = 1;'
    cp k.cl crash.cl
    captured aliases kernel=crash.cl no_host_access
    exits 1 other --json | jq -c '[.agree, .findings[].message]'
    prints '[5,"k:1 crashes on *"]'
    kernel int 'while (OTHER && ((volatile global const float *)in)[1]) {}'
    captured
    oclmux record -o run --capture -- client aliases
    exits 1 other --hang 2 --json | jq -c '[.agree, .findings[].message]'
    prints '[3,"k:1 hangs on *"]'
}

@test "Oclgrind names the race in a chosen launch, and passes its mended form" {
    real oclgrind
    kernel int 'volatile local int s[64]; size_t l = get_local_id(0); s[l] = l;
        if (OTHER) barrier(CLK_LOCAL_MEM_FENCE); out[i] = s[63 - l] & 0;'
    OCL_DRIVERS=pocl captured group=64 times=3
    exits 1 oclmux compare --against oclgrind -k k:2 run
    prints 'error[race]: k:2: *data race at local memory in kernel k, line *' '*'
    oclmux compare --against oclgrind --against-options=-DOTHER run
    prints '3 launches compared on Oclgrind Simulator with -DOTHER: 3 agree, 0 differ'
}

# bats test_tags=plain
@test "the guide's example has the race that the guide shows" {
    real oclgrind
    cc -g "$SOURCE/../docs/examples/sum.c" -o sum -lOpenCL
    OCL_DRIVERS=pocl exits 1 oclmux compare --against oclgrind -- ./sum
    prints '*' --stderr 'error[race]: sum:1: Read-write data race at local memory in kernel sum, line 4' '*'
}

@test "live, the other driver need not be among the program's, and its status passes on" {
    real oclgrind
    OCL_DRIVERS=pocl exits 7 oclmux compare --against oclgrind -- sh -c 'client values linked; exit 7'
    prints --stderr '2 launches compared on Oclgrind Simulator: 2 agree, 0 differ'
}

@test "a wrong device is refused before the program runs, and no launch is a failure" {
    exits 1 oclmux compare --against nowhere -- touch ran
    prints --stderr 'oclmux: --against nowhere: *'
    [[ ! -e ran ]]
    exits 1 oclmux compare --against same -- client rig=0
    prints --stderr 'error[unchecked]: nothing was compared, as no launch was captured' '*'
    oclmux record -o run -- client aliases
    exits 1 oclmux compare --against same run
    prints --stderr 'oclmux: run: it holds no captured launch; record with --capture'
}

@test "a signal after the program's end stops the comparison, and leaves nothing behind" {
    kernel int 'while (OTHER && ((volatile global const float *)in)[1]) {}'
    oclmux compare --against same --against-options=-DOTHER --record run -- \
        sh -c 'client kernel=k.cl >/dev/null; echo $$ >pid' &
    until_true test -s pid
    until_true test ! -e "/proc/$(cat pid)"
    sleep 0.5
    kill -TERM $!
    exits 143 wait $!
    [[ ! $(find . -name 'oclmux-live-*') ]]
}

@test "progress is shown on a terminal" {
    oclmux record -o run --capture -- client aliases
    script -qec 'oclmux compare --against same run' /dev/null | grep -c 'now alias:1'
    prints 1
}

@test "the sample of format version 2 compares and extracts" {
    oclmux compare --against pocl --tolerance 0 --json "$SOURCE/data/version-2" | jq -c '[.agree, .complete]'
    oclmux extract -k put:1 -o bug "$SOURCE/data/version-2"
    prints '[15,true]' --stderr '*'
}

# reproduces LAUNCH...: each, from run, builds without a warning and passes under the system's loader.
reproduces() {
    local launch
    for launch; do oclmux extract -k "$launch" -o "bug ${launch/:/-}" run 2>/dev/null; done
    rm -r run
    for launch; do
        env -u MAKEFLAGS -u LDFLAGS make -sC "bug ${launch/:/-}" CC=cc CFLAGS='-Wall -Wextra -Werror' run | tail -n 1
        prints 'PASS: the results match the captured ones'
    done
}

# bats test_tags=plain
@test "each kind of launch extracts to a program that passes on its own" {
    client save_binary
    oclmux record -o run --capture -- client aliases values images sampler interior_pointers linked from_binary
    reproduces alias:1 alias:2 add:1 values:1 copy:{1..6} wrap:1 back:1 put:1 put:2
}

# bats test_tags=plain
@test "an extracted program fails on a wrong result, has typed data, and says whose it is" {
    kernel float 'out[i] = in[i] + 1;'
    captured
    oclmux extract -k k:1 -o bug run
    prints --stderr 'oclmux: wrote k:1 to bug; *' "oclmux: it contains your program's kernels and * of its data*"
    grep -ao "'descr'.*)" bug/arg0_out.expected.npy
    prints "'descr': '<f4', 'fortran_order': False, 'shape': (1024,*)"
    sed -i 's/+ 1/+ (i != 7)/' bug/k.cl
    env -u MAKEFLAGS -u LDFLAGS make -sC bug CC=cc CFLAGS=
    (cd bug && exits 1 ./main pthread)
    prints '*1 of 1024 differ*FAIL*'
    exits 1 oclmux extract -k k:1 -o bug run
    prints --stderr 'oclmux: bug is not empty: name a new folder'
}

@test "extract wants just one launch" {
    oclmux record -o run --capture -- client aliases
    exits 1 oclmux extract -k alias -o bug run
    exits 1 oclmux extract -k alias:3 -o bug run
    prints --stderr 'oclmux: alias names several launches, such as alias:1 and alias:2: choose one' \
        'oclmux: run holds no launch of alias:3'
    [[ ! -e bug ]]
}
