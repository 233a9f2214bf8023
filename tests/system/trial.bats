# The trial load, overlap, and doctor.
load helpers

@test "a driver that dies at any step costs only itself" {
    declare -A told=([segv]='crashed with SIGSEGV' [abort]='crashed with SIGABRT' [exit]='exited with status 3')
    mock a
    mock c
    for step in open query devices; do
        for way in segv abort exit; do
            mock b $step=$way
            client platforms
            prints a c --stderr \
                "oclmux: skipped driver b (*/v/b.icd): it ${told[$way]} during a trial load (see \`oclmux doctor\`)"
        done
    done
}

@test "a crash among overlapping drivers is traced to its own" {
    concurrent a b c
    mock a delay=200
    mock b query=segv
    mock c delay=200
    client platforms
    prints a c --stderr 'oclmux: skipped driver b *'
}

@test "a crash is retried on each start" {
    mock a
    mock b query=segv if=broken
    touch broken
    client platforms
    prints a --stderr 'oclmux: skipped*'
    client platforms
    prints a --stderr 'oclmux: skipped*'
    rm broken
    client platforms
    prints a b
}

@test "a hang is believed for a while" {
    mock a
    mock b query=hang if=stuck log=loads
    touch stuck
    OCL_PROBE_TIMEOUT=2 client platforms
    prints a --stderr 'oclmux: skipped driver b*timed out: no answer in 2.00 s*'
    OCL_PROBE_TIMEOUT=2 client platforms
    prints a --stderr 'oclmux: skipped driver b*timed out*'
    cat loads
    prints trial
    rm stuck
    OCL_PROBE_TIMEOUT=30 client platforms
    prints a b
    touch stuck libb.so
    OCL_PROBE_TIMEOUT=1 client platforms
    prints a --stderr 'oclmux: skipped driver b*'
    rm stuck
    sleep 5
    OCL_PROBE_TIMEOUT=1 client platforms
    prints a b
}

@test "the timeout holds for each step, not for all" {
    for name in a b c d; do mock $name delay=700; done
    OCL_PROBE_TIMEOUT=2.5 client platforms
    prints a b c d
}

@test "of two that abort together, one stays" {
    mock a rival=LLVM
    mock b rival=LLVM
    mock c
    client platforms
    prints a c --stderr 'oclmux: skipped driver b*it works alone, but not beside the other drivers*'
}

@test "a driver that fails in company goes first" {
    mock a sets=TAKEN
    mock b after=TAKEN
    client platforms
    client platforms
    prints a b a b
}

# runtime FOLDER SONAME N: a library whose one symbol has the version VN.
runtime() {
    put "$1/map" "V$3 { global: f; };"
    echo 'void f(void) {}' | cc -shared -fPIC -x c - -o "$1/$2.0.$3" "-Wl,--version-script=$1/map,-soname,$2"
    ln -s "$2.0.$3" "$1/$2"
}

# needy NAME LIBRARY: a driver in the folder NAME, which needs the library from there.
needy() {
    driver "$1/lib$1.so" "name=$1"
    patchelf --add-needed "$2" "$1/lib$1.so"
    patchelf --set-rpath "$PWD/$1" "$1/lib$1.so"
    put "v/$1.icd" "$PWD/$1/lib$1.so"
}

# clash SONAME: two drivers each bring that library, and only b's has the version that b needs.
clash() {
    runtime a "$1" 1
    runtime b "$1" 2
    put g.c 'void f(void); void g(void) { f(); }'
    cc -shared -fPIC g.c -o b/libneeds.so "b/$1" -Wl,-rpath,"$PWD/b"
    needy a "$1"
    needy b libneeds.so
}

# bats test_tags=plain
@test "a library clash is solved by order" {
    clash libshared.so.1
    client platforms
    prints a b
    OCL_PROBE=never client platforms
    prints a --stderr \
        'oclmux: skipped driver b (*): it needs V2, which */a/libshared.so.1 lacks; another driver loaded that copy first; add */b/libshared.so.1.0.2 to LD_PRELOAD*'
}

# bats test_tags=plain
@test "run puts a driver's newer runtime before the program's" {
    clash libstdc++.so.6
    rm v/a.icd
    mock c
    cp "$BUILT/client" old
    patchelf --add-needed libstdc++.so.6 old
    patchelf --set-rpath "$PWD/a:$TREE/lib" old
    ./old platforms
    prints c --stderr \
        'oclmux: skipped driver b*the program loaded that copy first; add * to LD_PRELOAD, or start the program with `oclmux run`*'
    oclmux run ./old platforms
    prints b c
}

@test "a result is remembered until a driver changes" {
    mock a log=loads
    client platforms
    client platforms
    cat loads
    prints a a trial program program
    rm loads
    mock a log=loads
    client platforms
    OCL_PROBE=always client platforms
    OCL_PROBE=never client platforms
    cat loads
    prints a a a trial program trial program program
}

@test "a driver that turns bad takes down one process" {
    mock a
    mock b query=segv if=broken
    client platforms
    prints a b
    touch broken
    exits 139 client platforms
    client platforms
    prints a --stderr '*oclmux: skipped driver b*'
    rm v/* broken
    mock c devices=segv if=broken
    client devices
    prints c-0
    touch broken
    exits 139 client devices
    client devices
    prints --stderr '*oclmux: skipped driver c*'
}

# copes [WRAPPER...]
copes() {
    "$@" client platforms
    prints a --stderr 'oclmux: skipped driver b*'
    test ! -s victim
}

@test "bad state changes only speed" {
    mock a
    mock b open=segv
    touch victim
    copes
    state=$(ls oclmux-*/trial-*)
    head -c 9000 /dev/urandom >"$state"
    copes
    truncate -s 100 "$state"
    copes
    rm "$state"
    mkdir "$state"
    copes
    rm -r "$state"
    ln -s ../victim "$state"
    copes
    chmod 777 oclmux-*
    copes
    rm -r oclmux-*
    touch oclmux-$UID
    copes
    rm oclmux-*
    copes limited -f 4
}

# bats test_tags=root
@test "foreign state is not used" {
    mock a log=loads
    client platforms
    chown -R 65534 oclmux-0
    client platforms
    grep -c trial loads
    prints a a 2
}

@test "many processes share one trial" {
    mock a log=loads delay=300
    at_once 64 client platforms | grep -c a
    grep -c trial loads
    prints 64 1
}

@test "the helper shows the program nothing and gets nothing" {
    mock a chatter reenter
    OCL_RECORD=r OCL_TRACE_FILE=t%p client platforms
    prints chatter a
    names r t[0-9]* | grep -c '[0-9]'
    prints 2
    mock a signs=asked awaits=go
    client open_secret platforms &
    until_true test -e asked
    for fd in /proc/[0-9]*/fd/77; do
        if [[ $fd -ef secret ]]; then echo "$fd"; fi
    done
    prints "/proc/$!/fd/77"
    touch go
    wait $!
    prints a
}

# Each waits for the next, so they only finish if they run at once.
@test "concurrent drivers overlap" {
    concurrent a b c
    mock a signs=1 awaits=2
    mock b signs=2 awaits=3
    mock c signs=3 awaits=1
    OCL_PROBE=never client platforms
    prints a b c
}

@test "doctor tells the causes apart" {
    mock ok
    mock off
    mock crash open=abort
    mock none error=-6
    mock rusticl cpus=0
    mock arm
    mock narrow
    mock needy
    # The ELF header's machine and class.
    printf '\x2a' | dd of=libarm.so bs=1 seek=18 conv=notrunc status=none
    printf '\x03' | dd of=libnarrow.so bs=1 seek=4 conv=notrunc status=none
    patchelf --add-needed libgone.so.7 libneedy.so
    exits 1 oclmux doctor --drivers '!off'
    prints - <<'END'
        *Settings
          --drivers=!off
        *  arm: wrong-architecture
        *built for another processor*
          crash: crashed
        *SIGABRT*
          narrow: wrong-architecture
        *-bit library*
          needy: missing-dependency*it needs libgone.so.7*LD_LIBRARY_PATH*
          none: no-hardware*
          off: disabled
        *left out by --drivers=!off
          ok: loaded (1 platform, 1 device, *
          rusticl: needs-variable*set RUSTICL_ENABLE=*
        4 things to mend.
END
    OCL_DRIVERS=ok,none oclmux doctor --json | jq '.ok, (.drivers[] | select(.name == "ok") | .load_ns > 0)'
    prints true true
}

# bats test_tags=root
@test "doctor names the group of a closed device" {
    mock a cpus=0
    put .config/oclmux/a.ini '[driver a]\nnodes = ~/node*'
    own_tree
    install -m 660 -g video /dev/null node0
    exits 1 as_nobody tree/bin/oclmux doctor
    prints '*a: no-access*you cannot open */node0, which belongs to the group video*'
}

@test "doctor finds cards with no platform or two" {
    mock a gpus=1 pci=3b vendor=0x1002
    mock b gpus=1 pci=3b vendor=0x1002
    put pci/0000:3b:00.0/class 0x030000
    put pci/0000:3b:00.0/vendor 0x1002
    put pci/0000:5e:00.0/class 0x030200
    put pci/0000:5e:00.0/vendor 0x10de
    exits 1 oclmux doctor
    prints - <<'END'
        *Problems
          hardware without a driver: no platform offers the nvidia card at 0000:5e:00.0; unpack libnvidia-opencl.so.1*
        Notes
          devices 0 and 1 are one card, a-0, offered by both a and b*
END
}

# bats test_tags=plain
@test "doctor says which library a program gets" {
    mock a
    oclmux doctor client
    prints '*  gets */stage/*libOpenCL.so.1, which is this loader' '*'
    cp "$BUILT/client" other
    patchelf --remove-rpath other
    exits 1 oclmux doctor ./other
    prints '*remedy  start it with `oclmux run -- ./other`*'
    put script '#!/bin/sh\ntouch ran'
    chmod +x script
    exits 1 oclmux doctor ./script
    prints '*links to no libOpenCL*'
    test ! -e ran
}

# bats test_tags=real
@test "list describes a real device" {
    real pocl
    oclmux list
    prints - <<'END'
        platform 0: Portable Computing Language (OpenCL *)
          driver pocl: /*libpocl.so*, from */v/pocl.icd
          device 0: * (cpu)
            OpenCL *, OpenCL C *, work-groups up to *, fp64
            memory *iB, largest buffer *
END
}

@test "list keeps drivers off its output" {
    mock a chatter gpus=1 pci=3b
    oclmux list --json | jq -c '.platforms[0].devices[0] | [.type, .pci, .uuid]'
    prints '["gpu","0000:3b:00.0","3b000000-0000-0000-0000-000000000000"]' --stderr chatter
}

@test "a copy that offers nothing shadows nothing" {
    mock a
    driver new/liba.so platforms=0
    OCL_VENDOR_PATH=new/liba.so client platforms
    prints a
}

@test "a crash in describing a device is caught too" {
    mock a
    mock b clGetDeviceInfo=segv
    OCL_DEVICES=cpu client platforms
    prints a --stderr 'oclmux: skipped driver b*'
}

@test "a crash in a driver's own thread is not blamed on another" {
    mock a later=abort
    mock b delay=1500
    client platforms
    prints b --stderr 'oclmux: skipped driver a *'
}
