# Settings that change what a program does: its sources, build options, order and new memory.
# bats file_tags=real
load helpers

setup() {
    begin_test
    real pocl
    put k.cl '#ifndef N\n#define N 1\n#endif\n%s\n' \
        'kernel void k(global int *out, global float *in) { if (get_global_id(0) < 2) out[get_global_id(0)] = N; }'
}

# PoCL 3.1 can crash when asked for a binary that another process is building.
with_own_cache() {
    POCL_CACHE_DIR=$BATS_TEST_TMPDIR/cache-$BASHPID "$@"
}

@test "a source is saved once, with its options, log and binary" {
    OCL_FILL=zero OCL_SOURCES=saved at_once 4 with_own_cache client options=-DN=2 kernel=k.cl >/dev/null
    cmp k.cl saved/k-*.cl
    cat saved/k-*.options
    names saved | sed -n 's/^k-.*\././p' | sort | xargs
    prints '-DN=2' '.bin .cl .log .options'
    [[ -s $(echo saved/k-*.bin) && $(names saved | wc -l) == 8 ]]
}

@test "an edited source is built, kept, marked in the trace, and captured" {
    export OCL_FILL=zero OCL_SOURCES=saved
    client kernel=k.cl
    sed -i 's/= N/= 0xed/; s/$/\r/' saved/k-*.cl
    oclmux record -o run --capture -- client kernel=k.cl
    client kernel=k.cl
    oclmux show run | grep -c 'OCL_SOURCES: .*saved/k-.*\.cl'
    prints '1 1 0 0' 'ed ed 0 0' 'ed ed 0 0' 1
    oclmux extract -k k:1 -o bug run 2>/dev/null
    grep -c 0xed bug/k.cl saved/k-*.cl
    prints 'bug/k.cl:1' 'saved/*:1'
}

@test "a folder that cannot be written costs one warning" {
    touch file
    OCL_SOURCES=file/saved client kernel=k.cl
    prints '1 1 *' --stderr 'oclmux: OCL_SOURCES: *Not a directory; the program goes on'
}

@test "build options are added and removed, marked, and captured" {
    OCL_BUILD_OPTIONS='-DN=3' client kernel=k.cl
    OCL_BUILD_OPTIONS='!-DN=2' client options=-DN=2 kernel=k.cl
    oclmux record -o run --capture --build-options='!-DN -DN=4' -- client 'options=-w -DN=2' kernel=k.cl
    oclmux show run | grep -o 'OCL_BUILD_OPTIONS.*-w.*'
    oclmux compare --against same run
    prints '3 3 *' '1 1 *' '4 4 *' 'OCL_BUILD_OPTIONS: the options are "-w -DN=4"*' '*1 agrees, 0 differ'
}

@test "new memory is filled, and memory with contents is not" {
    OCL_FILL=nan client kernel=k.cl aliases images changed_inputs
    OCL_FILL=ZERO client kernel=k.cl
    OCL_FILL=nan OCL_TRACE=clCreateBuffer client rig=0 2>&1 | grep -c 'OCL_FILL: filled with nan'
    prints '1 1 ffffffff ffffffff' '1 1 0 0' 2
}

@test "serial commands have ended when their calls return, and user events still work" {
    OCL_SERIAL=1 client ended_at_once held_launches out_of_order launch_in_callback launching_threads=4
    OCL_SERIAL=1 OCL_TRACE=kernel client aliases 2>&1 | grep -c 'OCL_SERIAL'
    prints ended 1
}

@test "a program's section mends that program alone" {
    put .config/oclmux/mend.ini '[program client]\nbuild_options = -DN=9\nfill = nan\nserial = yes\n'
    cp "$BUILT/client" another
    client kernel=k.cl ended_at_once
    ./another kernel=k.cl
    prints '9 9 ffffffff ffffffff' ended '1 1 *'
}

@test "without the second shared object, the program goes on and is told" {
    own_tree
    rm tree/lib/oclmux/layers.so
    ./client kernel=k.cl
    prints '1 1 *'
    OCL_SERIAL=1 ./client kernel=k.cl
    prints '1 1 *' --stderr 'oclmux: *layers.so*'
}
