# The library is a good guest.
load helpers

# bats test_tags=native
@test "it leaves errno, signals, the environment, threads and children alone" {
    mock a
    mock b
    concurrent a b
    client untouched=0
    client untouched=0
    OCL_RECORD=r OCL_TRACE_FILE=t OCL_DEVICE_TIME=1 OCL_PROBE=always client untouched=2
    OCL_PROBE=always client own_child
    prints
    OCL_PROBE=always client ignore_children close_streams platforms
    prints a b
}

@test "it loads nothing before the first call" {
    mock a log=loads
    export OCL_RECORD=r OCL_TRACE_FILE=t
    client
    for made in loads r t; do test ! -e $made; done
    client platforms
    prints a
    for made in loads r t; do test -e $made; done
}

@test "it survives a driver that calls back" {
    mock a reenter
    mock b reenter=thread
    client platforms
    prints a b
    concurrent a b
    mock b reenter
    client platforms
    prints a b
}

# bats test_tags=native
@test "it serves threads that race for the first call" {
    mock a delay=20 log=loads
    mock b
    OCL_TRACE_FILE=t OCL_RECORD=r client race=2
    cat loads
    prints trial program
}

@test "it serves forked children" {
    mock a
    client platforms fork rig=0 platforms
    prints a a a
}

# bats test_tags=plain
@test "it serves a child forked during start-up" {
    mock a signs=asked awaits=forked
    OCL_PROBE=never client fork_during_start=1
}

@test "it serves exit handlers and destructors" {
    mock a
    OCL_RECORD=r client at_exit in_destructor
    oclmux show -e clFinish r | wc -l
    prints late late 2
}

@test "it serves a constructor under dlopen" {
    mock a dlopen=libm.so.6
    mock b dlopen=libm.so.6
    concurrent a b
    opener "$BUILT/plugin.so" 1
    prints 'constructor: 2' '2 *'
}

@test "it survives dlclose and never unloads a driver" {
    mock a log=loads
    OCL_RECORD=r opener "$LIB" 200
    prints '1 *'
    grep -c program loads
    prints 1
    oclmux show r | wc -l
    prints 200
}

@test "it shares a process with another copy" {
    mock a icd2
    cp "$LIB" copy.so
    client other_loader=./copy.so
}

# bats test_tags=real,plain
@test "it shares a real driver with the system's loader" {
    real pocl
    other=$(system_loader)
    client other_loader="$other"
}

@test "it works alone, without its helper" {
    mock a log=loads
    mkdir lone
    cp "$LIB" lone
    LD_LIBRARY_PATH=lone OCL_TRACE=1 client chdir default_platform
    prints a --stderr 'clGetPlatformInfo(NULL, CL_PLATFORM_NAME, *'
}

@test "it never writes to a descriptor that the program reused" {
    mock a
    OCL_RECORD=r client begin close_all=300 arguments=20000 end
    test ! -s own
    OCL_TRACE_FILE=t client begin close_all=300 arguments=100 end
    test ! -s own
    oclmux show -e clSetKernelArg r | wc -l
    grep -c clSetKernelArg t
    prints 20003 103
}

# bats test_tags=plain
@test "it survives the failure of each allocation and file operation" {
    mock a
    mock b
    concurrent a b
    for ((n = 1; ; n++)); do
        rm -rf faulted oclmux-* r
        exits 0 env FAULT_AT=$n LD_PRELOAD="$BUILT/faults.so" \
            OCL_TRACE_FILE=t OCL_RECORD=r OCL_DEVICES=cpu OCL_INJECT=clFlush:-5 client devices >out 2>err
        [[ -e faulted ]] || break
    done
    cat out
    prints a-0 b-0
    test $n -gt 200
}

under_valgrind() {
    valgrind -q --leak-check=full --errors-for-leak-kinds=definite,indirect --show-possibly-lost=no \
        --error-exitcode=1 client begin threads=10 launch build=x finish end
    prints 0 0
}

# bats test_tags=plain
@test "it leaks nothing" {
    mock a
    mock b
    under_valgrind
    OCL_TRACE_FILE=t OCL_RECORD=r OCL_DEVICE_TIME=1 under_valgrind
}
