# No working driver is lost, and none kills a program twice.
load helpers

# library NAME SOURCE [ARGUMENT...]
library() {
    echo "$2" | cc -shared -fPIC -x c - -x none -o "$1" "-Wl,-soname,${1##*/}" "${@:3}"
}

# Driver b and the program `host` each enrol with a library that bears only one, as two LLVMs do.
clash_with_host() {
    library libenrol.so 'void abort(void); void enrol(void) { static int n; if (n++) abort(); }'
    for side in host driver; do
        library lib$side.so 'void enrol(void); __attribute__((constructor)) static void f(void) { enrol(); }' \
            "$PWD/libenrol.so" -Wl,-rpath,"$PWD"
    done
    mock a
    mock b
    patchelf --add-needed "$PWD/libdriver.so" libb.so
    cp "$BUILT/client" host
    patchelf --add-needed "$PWD/libhost.so" host
}

# bats test_tags=plain
@test "a driver that crashes only beside one program kills it once" {
    cause="it crashed with SIGABRT beside this program's own libraries"
    clash_with_host
    exits 134 ./host platforms
    exits 0,1 oclmux doctor ./host | grep -c 'a start of host died in driver b'
    prints 1
    for _ in 1 2; do
        ./host platforms
        prints a --stderr "oclmux: skipped driver b (*): $cause*"
    done
    exits 1 oclmux doctor ./host
    prints '*  b: crashed*' "*$cause*"
    client platforms
    prints a b
    library libenrol.so 'void enrol(void) {}'
    ./host platforms
    prints a b
}

# bats test_tags=plain
@test "a program that is killed as it starts blames no driver" {
    mock a signs=asked awaits=go
    touch go
    client platforms
    rm go asked
    client platforms &
    until_true test -e asked
    { kill -KILL $! && exits 137 wait $!; } 2>/dev/null
    touch go
    client platforms
    prints a a
}

# bats test_tags=real,root,plain
@test "the trial's own tasks cost no driver" {
    real pocl
    own_tree
    chmod 1777 .
    for tasks in 3 4 5 6 7 8 9; do
        rm -rf oclmux-*
        POCL_MAX_PTHREAD_COUNT=2 POCL_CACHE_DIR=$PWD/cache OCL_HIDE_EMPTY=1 \
            setpriv --reuid=54321 --regid=54321 --clear-groups prlimit --nproc=$tasks ./client platforms
        prints 'Portable Computing Language'
    done
}

# bats test_tags=native
@test "a job that is frozen past the timeout loses no driver" {
    mock a signs=asked awaits=go
    OCL_PROBE_TIMEOUT=1 setsid client platforms &
    until_true test -e asked
    pkill -STOP -s $!
    sleep 2
    pkill -CONT -s $!
    sleep 0.1
    touch go
    wait $!
    prints a
}

# bats test_tags=plain
@test "a driver gets its dependency from the program's DT_RPATH" {
    mkdir own old
    library own/libneeded.so 'int f(void) { return 1; }'
    library old/libneeded.so 'void abort(void); __attribute__((constructor)) static void f(void) { abort(); }'
    mock a
    patchelf --add-needed libneeded.so liba.so
    cp "$BUILT/client" host
    patchelf --force-rpath --set-rpath "\$ORIGIN/own:$TREE/lib" host
    ./host platforms
    LD_LIBRARY_PATH=old ./host platforms
    prints a a
}

# bats test_tags=plain
@test "an .icd line is first taken as it stands" {
    driver "$PWD/gpu #1/liba.so" name=a
    put v/a.icd '%s\n' "$PWD/gpu #1/liba.so"
    driver "$PWD/lib/$(cc -print-multiarch)/libb.so" name=b
    put v/b.icd '%s\n' "$PWD/\$LIB/libb.so"
    driver "$PWD/libc.so" name=c
    put v/c.icd '%s\r\n' "$PWD/libc.so # the third"
    client platforms
    prints a b c
}

@test "ROCm's and pyopencl's own folders are searched" {
    unset OCL_ICD_VENDORS
    driver rocm/lib/opencl/libamdocl64.so name=amd gpus=1
    ROCM_PATH=$PWD/rocm OCL_DRIVERS=amd client platforms
    driver wheel/.libs/libwheel.so name=wheel
    put wheel/.libs/wheel.icd 'libwheel.so'
    PYOPENCL_HOME=$PWD/wheel OCL_DRIVERS=wheel client platforms
    prints amd wheel
}

@test "AMD is asked on the thread that opened it, and still beside the others" {
    driver "$PWD/libamdocl64.so" name=amd own_thread signs=2 awaits=1
    put v/b.icd "$PWD/libamdocl64.so"
    mock a signs=1 awaits=2
    concurrent a
    OCL_PROBE=never client platforms
    prints a amd
}

@test "no PCI domain is invented" {
    mock a gpus=2 pci=02,02 amd_topology vendor=0x1002
    oclmux list --json | jq -r '.platforms[0].devices[].pci'
    prints 02:00.0 02:00.0
    oclmux doctor | exits 1 grep 'one card'
}

@test "a driver is asked only what is needed" {
    export OCL_PROBE=never
    mock a asked=a.log
    client platforms
    sort -u a.log
    prints a clGetPlatformInfo clIcdGetPlatformIDsKHR
    mock b asked=b.log
    OCL_ICD_PLATFORM_SORT=none client platforms
    OCL_DRIVERS=b,a client platforms
    sort -u a.log b.log
    prints a b b a clGetPlatformInfo clIcdGetPlatformIDsKHR
    client platforms
    grep -l clGetDeviceIDs a.log b.log
    prints a b a.log b.log
}

# bats test_tags=native
@test "the helper stays while the program loads, and no longer" {
    mock a log=loads delay=600
    setsid client platforms await=never >out &
    until_true grep -q program loads
    pgrep -s $! -x probe | wc -l
    until_true grep -q waiting out
    pgrep -s $! | wc -l
    prints 2 1
}
