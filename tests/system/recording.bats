# Recording, device times, and the readers.
load helpers

# count CALL: how often the recording r has it.
count() {
    oclmux report --json r | jq --arg name "$1" '.calls[] | select(.name == $name) | .count'
}

# outlives SCENE STATUS
outlives() {
    OCL_RECORD=r exits "$2" client begin arguments=5000 "$1" 2>/dev/null
    count clSetKernelArg
    prints 5003
    rm -r r
}

@test "any death leaves every call" {
    mock a
    outlives die=9 137
    outlives die=11 139
    outlives quick_exit=1 1
    oclmux record -o r client begin arguments=100 exec
    count clSetKernelArg
    prints 111
    rm -r r
    mock a clFinish=kill
    OCL_RECORD=r exits 137 client begin finish
    oclmux show r | tail -n 1
    prints '0.* [*] clFinish(queue#1) <unfinished ...>'
}

@test "threads and children share a folder, in time order" {
    mock a
    oclmux record -o r client begin threads=2000 fork threads=2000 fork
    names r | wc -l
    prints 2
    oclmux show r >all
    grep -c clSetKernelArg all
    prints 48003
    sort -c -s -n -k1,1 all
    stat -c %a r r/* | uniq
    prints 700 600
    oclmux show -e clCreateContext --sites r | sed -n 1p
    prints '* from *'
    thread=$(grep -m1 -oP '(?<=/)\d+(?=])' all)
    oclmux show --pid "$thread" r | wc -l
    prints 2000
}

@test "runs that share a folder are told apart" {
    mock a
    oclmux record -o r client begin arguments=10
    OCL_RECORD=r client begin fork arguments=100
    prints
    count clSetKernelArg
    prints 216 --stderr 'oclmux: r holds 2 runs, and all are read; --run 2 picks the latest'
    oclmux show r | sed -n 1p
    prints '0.* [run 1] *' --stderr 'oclmux: r holds 2 runs, and all are read; --run 2 picks the latest'
    oclmux show --run 2 -e clSetKernelArg r | wc -l
    prints 203
    exits 1 oclmux show --run 3 r
    prints --stderr 'oclmux: r: it has no run 3, only 2'
}

@test "brief threads exhaust nothing" {
    mock a
    OCL_RECORD=r limited -n 64 client begin brief_threads=4000
    limited -n 64 count clFlush
    prints 4000
    kibibytes=$(du -sk r | cut -f1)
    test "$kibibytes" -lt 2000
}

@test "a call takes few bytes" {
    mock a
    OCL_RECORD=r client begin arguments=200000
    bytes=$(cat r/* | wc -c)
    test "$bytes" -lt $((200000 * 32))
}

@test "only selected calls are shown" {
    mock a
    oclmux record -o r -e '*NDRange*,errors' --inject clFinish:-5 client begin launch finish end
    prints -5
    oclmux show r | cut -d' ' -f3-
    prints - <<'END'
        clEnqueueNDRangeKernel(queue#1, kernel#1 "scale", *
        clFinish(queue#1) = CL_OUT_OF_RESOURCES (injected) <*>
END
    OCL_TRACE=sync OCL_RECORD=s client begin launch finish 2>/dev/null
    oclmux show s | wc -l
    oclmux report s | grep -c 'Only some'
    prints 0 1 1
}

@test "a size limit stops the recording, not the program" {
    lost='*recording stopped early (File too large), and about * later calls were lost'
    mock a
    OCL_RECORD=r limited -f 300 client begin arguments=100000 finish
    prints 0 --stderr 'oclmux: recording to */r stopped: File too large; the program goes on'
    exits 1 oclmux show r | tail -n 1
    prints '*clSetKernelArg*' --stderr "$lost"
    exits 1 oclmux report r >out
    prints --stderr "$lost"
    OCL_RECORD=s limited -f 4 client begin finish
    prints 0 --stderr '*stopped*'
    exits 1 oclmux show s
    prints --stderr '*could not record*holds no recording that can be read'
    exits 1 oclmux record -o /dev/null/r true
    prints --stderr 'oclmux: cannot record to /dev/null/r: Not a directory'
}

# bats test_tags=root
@test "a full disk stops the recording, not the program" {
    mock a
    mkdir small
    unshare -m sh -e <<'END'
        mount -t tmpfs -o size=512k none small
        OCL_RECORD=small client begin threads=100000 finish
        cp -a small r
END
    prints 0 --stderr 'oclmux: recording to */small stopped: No space left on device; the program goes on'
    exits 1 oclmux report r >out
    prints --stderr 'oclmux: r/*: recording stopped early (No space left on device)*'
}

@test "damage costs only its chunk" {
    mock a
    OCL_RECORD=r client begin arguments=50000 finish
    prints 0
    cp -r r cut
    truncate -s 100000 cut/*
    printf garbage | dd of="$(echo r/*)" bs=1 seek=100000 conv=notrunc status=none
    exits 1 oclmux show r >all
    tail -n 1 all
    prints '*clFinish*' --stderr 'oclmux: r/*: skipped * damaged bytes; the rest was read'
    calls=$(wc -l <all)
    test "$calls" -gt 40000
    exits 1 oclmux export -o x.json cut
    jq '.traceEvents | length > 1000' x.json
    prints true --stderr 'oclmux: cut/*: cut short at 100000 of * bytes*'
    echo text >r/x.oclmux
    head -c 999 "$BUILT/client" >r/y.oclmux
    exits 1 oclmux report r | sed -n 1p
    prints '* calls by 1 process*' --stderr '*y.oclmux: it is not a recording*'
    exits 1 oclmux show nowhere
    prints --stderr 'oclmux: nowhere: No such file or directory'
}

@test "large arguments are kept whole" {
    mock a
    OCL_RECORD=r OCL_TRACE_FILE=t client begin long_wait=100000 long_source=50000000 end
    bytes=$(wc -c <t)
    test "$bytes" -lt 10000
    grep -o -e '99936 more' -e '50000000 bytes' t
    prints '99936 more' '50000000 bytes'
    oclmux show --full -e clWaitForEvents r | grep -o 'event#1' | wc -l
    prints 100000
    oclmux show --full -e '*Source' r | tail -n 1 | tr -cd x | wc -c
    prints 50000001
    oclmux report r | exits 1 grep finding
}

@test "a recording of each format version opens whole" {
    local version
    for version in 1 2; do
        oclmux show --full "$SOURCE/data/version-$version" | diff - "$SOURCE/data/version-$version.txt"
    done
    oclmux report --json "$SOURCE/data/version-1" | jq -c '[.kernels[0].device.count, .findings[0].message]'
    prints '[3,"global size 1000 is not a multiple of local size 64"]'
}

# bats test_tags=real
@test "device times are on the host's clock" {
    real pocl
    oclmux record -o r --device-time client begin compute=20 end
    oclmux report --json r | jq -c '
        (.kernels[0] | [.name, .launches, .device.count, .device.estimated]),
        [.transfers[] | .bytes, .timed_by],
        .devices[0].timed'
    prints '["scale",20,20,false]' '[4096,"device",4096,"device"]' 22
    oclmux export -o x.json r
    jq -c '.traceEvents
        | map(select(.name == "scale")) as $ran
        | map(select(.name == "clEnqueueNDRangeKernel scale")) as $asked
        | map(select(.name == "clEnqueueReadBuffer"))[0] as $read
        | ($ran | length),
          ([range(20) | $ran[.].ts >= $asked[.].ts] | all),
          $ran[19].ts + $ran[19].dur <= $read.ts + $read.dur,
          (map(.ph | select(. == "s" or . == "f")) | length),
          map(.ph | select(. == "B" or . == "E"))' x.json
    prints 20 true true 44 '["B","E"]'
    oclmux report r
    prints '*on device*scale, 1024 by 64' '*host to device' '*device to host' '*busy*%  device#1 *'
}

# bats test_tags=real
@test "a program cannot tell that it is timed" {
    real pocl
    client begin look_for_timing end >plain
    oclmux record -o r --device-time client begin look_for_timing end | diff plain -
    oclmux report --json r | jq '.kernels[0].device.count'
    prints 4
}

@test "sampling is unbiased and marked" {
    mock a
    oclmux record -o r --device-time=16 client begin periodic=16000
    oclmux report --json r | jq -c '.kernels[0].device | [.count > 800, .count < 1200, .total_ns, .estimated]'
    prints '[true,true,160000000,true]'
    oclmux report r | grep scale
    prints ' ~160.0 ms *'
}

@test "timing gives way to drivers that cannot" {
    for flaw in no_profiling fake_times; do
        mock a $flaw
        oclmux record -o $flaw --device-time client begin launch finish
        oclmux report --json $flaw | jq '.kernels[0].device'
        prints 0 null
    done
    OCL_DEVICE_TIME=1 client platforms
    prints a --stderr 'oclmux: OCL_DEVICE_TIME=1: device times go into a recording*'
}

# bats test_tags=real
@test "timing keeps nothing alive" {
    real pocl
    oclmux record -o r --device-time client begin let_go
    oclmux show r | grep -c ' ran '
    prints 1
}
