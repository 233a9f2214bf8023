# A program that works under another loader works under every mode of ours.
load helpers

# count CALL: how often the recording r has it.
count() {
    oclmux report --json r | jq --arg name "$1" '.calls[] | select(.name == $name) | .count'
}

# bats test_tags=plain
@test "a signal handler may exit, and an exit handler then release" {
    mock a
    for n in {1..20}; do
        rm -rf r t
        OCL_RECORD=r OCL_DEVICE_TIME=1 client exit_in_handler=$((n * 137))
        OCL_TRACE_FILE=t client exit_in_handler=$((n * 137))
        count clReleaseContext
        grep -c 'clReleaseContext.* = CL_SUCCESS' t
        prints 1 1
    done
    oclmux check client exit_in_handler=20000
    prints --stderr '0 findings'
}

# bats test_tags=plain
@test "a signal handler's own calls are all seen" {
    mock a
    OCL_RECORD=r OCL_TRACE_FILE=t client calls_in_handler=500 >made
    { count clFinish && count clFlush; } | diff made -
    { grep -c 'clFinish.* = ' t && grep -c 'clFlush.* = ' t; } | diff made -
}

# bats test_tags=plain
@test "a signal handler may jump out of a call" {
    mock a
    OCL_RECORD=r client jump_from_handler=400
    OCL_TRACE_FILE=t client jump_from_handler=400
    count clFlush
    grep -c 'clFlush.* = ' t
    prints 1000 1000
}

# bats test_tags=real,plain
@test "a callback may jump out of its call" {
    real pocl
    OCL_RECORD=r OCL_TRACE_FILE=t client jump_from_callback=300
    count clFlush
    oclmux show r | grep -c 'clBuildProgram.*<did not return>'
    grep -c 'clFlush.* = ' t
    prints 1000 300 1000
    oclmux check --hang 2 client jump_from_callback=1 sleep=2500
    prints --stderr '*0 findings*'
}

# bats test_tags=plain,native
@test "a sandbox does not kill its program for our sake" {
    mock a
    mock b
    for order in 'sandbox begin' 'begin sandbox'; do
        read -ra scenes <<<"$order launch threads=20000 finish end"
        rm -rf oclmux-* r
        client "${scenes[@]}"
        OCL_TRACE_FILE=/dev/null client "${scenes[@]}"
        oclmux record -o r --device-time client "${scenes[@]}"
        oclmux check client "${scenes[@]}"
        count clFinish
        prints 0 0 0 0 1 --stderr '*0 findings'
    done
}

@test "nothing is written to a file that took the place of stderr" {
    mock a
    OCL_TRACE=sync client begin reuse_stderr finish
    cat data
    prints 0 DATA --stderr 'clFinish(queue#1) = CL_SUCCESS*'
    OCL_TRACE=sync client reuse_stderr begin finish
    cat data
    prints 0 DATA --stderr 'clFinish(queue#1) = CL_SUCCESS*'
    mock b open=segv
    OCL_RECORD=/dev/null/r client reuse_stderr platforms
    cat data
    prints a DATA
}

# bats test_tags=plain,native
@test "many busy threads cost little memory" {
    mock a
    bare=$(client crowd=1)
    recorded=$(OCL_RECORD=r client crowd=60000)
    checked=$(oclmux check client crowd=60000)
    count clSetKernelArg
    prints 24000003 --stderr '0 findings'
    test $((recorded - bare)) -lt 40
    test $((checked - bare)) -lt 40
}

# bats test_tags=plain
@test "an interposer that opens the real loader by its path gets ours" {
    mock a
    mkdir between
    cat >between.c <<'END'
        #include <dlfcn.h>
        #include <stdlib.h>
        int clGetPlatformIDs(unsigned room, void *ids, unsigned *found) {
            int (*real)(unsigned, void *, unsigned *) =
                dlsym(dlopen("/usr/lib/libOpenCL.so.1", RTLD_LAZY), "clGetPlatformIDs");
            return real == clGetPlatformIDs ? abort(), 0 : real(room, ids, found);
        }
END
    cc -shared -fPIC between.c -o between/libOpenCL.so.1 -Wl,-soname,libOpenCL.so.1
    oclmux run sh -c 'LD_PRELOAD=between/libOpenCL.so.1:$LD_PRELOAD client platforms' 2>/dev/null
    prints a
}

# bats test_tags=real,plain
@test "recording asks Intel's GPU driver nothing that it dies of" {
    real intel
    export NEOReadDebugKeys=1 SetCommandStreamReceiver=1 ProductFamilyOverride=skl CreateMultipleRootDevices=2
    oclmux record -o r --device-time client built_for_one_device
    oclmux check client built_for_one_device
    prints '2 devices' '2 devices' --stderr '0 findings'
}
