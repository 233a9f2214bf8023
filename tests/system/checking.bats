# `oclmux check`.
load helpers

# finds SCENE...: the check fails with one finding, which it prints. The driver's own remarks are
# left out.
finds() {
    exits 1 oclmux check -o found client "$@" 2>/dev/null
    tail -n 1 found | grep '^1 finding' >/dev/null
    cat found
}

# explains SCENE MESSAGE
explains() {
    finds "$1"
    prints "error[call-failed]: $2" '  in * at */mistakes.c:*  fix: *'
}

# bats test_tags=real
@test "errors are explained with their values" {
    real pocl
    explains large_group 'a work-group of 8192 work-items is beyond the limit of *, 4096'
    explains required_group 'kernel fixed requires the local size [32, 1, 1], not [64]'
    explains unset_argument 'argument 2 (factor) of kernel scale was never set'
    explains argument_index 'kernel scale has 3 arguments, so there is no argument 3'
    explains host_pointer 'a host pointer is given, but the flags CL_MEM_READ_ONLY do not say what to do with it'
    explains read_past_end '4096 bytes at offset 16 go past the end of mem#2, which has 4096'
    explains kernel_name 'program#1 has no kernel "scal"; its kernels are: scale'
    explains not_built 'program#2 was never built'
    explains no_profiling 'the queue of event#1 was created without profiling'
    explains no_accelerator \
        'the platform has no device of type CL_DEVICE_TYPE_ACCELERATOR; the devices here are: * (CL_DEVICE_TYPE_CPU on platform#1)'
    finds uneven_groups=50
    prints - <<'END'
        error[call-failed]: global size 1000 is not a multiple of local size 64
          in make_uneven_groups at */mistakes.c:*| *clEnqueueNDRangeKernel(*
          seen 50 times*  fix: round the global size up to 1024 *
END
    finds host_pointer_as_buffer
    prints 'error[bad-argument]: argument 1 (in) of kernel scale takes a cl_mem, and the value is none' '*'
    finds local_memory
    prints 'error[over-limit]: kernel tile needs * bytes of local memory, beyond the *'
}

# bats test_tags=real
@test "consequences belong to their cause" {
    real pocl
    finds failed_build
    prints - <<'END'
        error[build]: program#2 does not build for *
        *'missing'*
                2 |     x[0] = missing;
                  |            ^
        * later calls failed because of this
        *
END
    finds argument_size
    prints 'error[call-failed]: argument 2 (factor) of kernel scale is a float of 4 bytes, not 8' \
        '*  1 later call failed*'
    finds large_buffer
    prints 'error[call-failed]: * bytes is beyond the largest allocation on *' '*  1 later call failed*'
    finds begin 'build=#include <stdio.h>' end
    prints -11 'error[build]: *' '*  fix: OpenCL C has no C library*'
}

# bats test_tags=real
@test "a correct program has no finding" {
    real pocl mesa
    exits 1 oclmux check client probes begin compute callback look_for_timing=0 end | grep -c .
    prints 4 --stderr 'error[call-failed]: the queue of event#* was created without profiling' '*1 finding'
    oclmux check client probes begin compute callback end
    prints --stderr '0 findings'
    oclmux check saxpy
    prints 'saxpy: all*' --stderr '0 findings'
}

# bats test_tags=real
@test "lifetimes are followed" {
    real pocl
    finds leak=100
    prints 'error[leak]: 100 memory objects (100.0 KiB) from clCreateBuffer were never released' '  in make_leak at *'
    oclmux check client leak=3
    prints --stderr 'note[held-at-exit]: 3 objects (3.0 KiB) still held at exit*0 findings, 1 note'
    finds use_after_release
    prints - <<'END'
        error[use-after-release]: context#2 is used after its last release
        *    created by *mistakes.c:*
            last released by *
END
    finds double_release
    prints 'error[double-release]: context#2 is released once too often' '*'
    finds released_argument
    prints 'error[use-after-release]: mem#3, still argument 1, is used after its last release' '*'
    finds mixed=0
    prints 'error[mixed-contexts]: queue#2 belongs to context#2, but mem#2 to context#1' '*'
    finds never_unmapped
    prints 'error[never-unmapped]: a mapping of 64 bytes of mem#2 was never unmapped' '*'
    mock z cpus=1
    finds mixed=1
    prints 'error[mixed-platforms]: queue#2 belongs to platform#2, but mem#2 to platform#1' '*'
}

# bats test_tags=real
@test "hangs and crashes name the commands" {
    kernel='*      kernel k global=[128] local=[64] on queue#1, enqueued by launch at */mistakes.c:*'
    real pocl
    # Fills PoCL's cache, so that a build is not taken for the hang.
    client uneven_groups
    exits 1 oclmux check --calls-only --hang 6 client endless_kernel
    prints --stderr 'error[hang]: clFinish has not returned after 6.00 s' "$kernel"
    exits 1 oclmux check --hang 3 client endless_kernel
    prints --stderr 'error[hang]: clEnqueueNDRangeKernel has not returned after 3.00 s, while k:1 was running' "$kernel"
    exits 1 oclmux check --hang 3 client unset_event
    prints --stderr 'error[hang]: clEnqueueReadBuffer*event#1, a user event whose status was never set*'
    exits 1 oclmux check --calls-only client crashing_kernel
    prints --stderr 'error[crash]: client (pid *) was killed by SIG* *side *' "$kernel"
}

# bats test_tags=real
@test "races fold into one finding for each line" {
    exits 1 oclmux check --races client reduction=4
    prints - <<'END'
        --stderr
        error[race]: Read-write data race at global memory in kernel k, line 4
        *x[i] += x[i + step] + 1;*  seen * times*  fix: barrier() only orders the work-items of one work-group*
        1 finding
END
    oclmux check --races client reduction=1
    prints --stderr '0 findings'
    exits 1 oclmux check --races client out_of_bounds
    prints --stderr 'error[bad-access]: Invalid write of size 4 at global memory in kernel k, line 2' \
        '*seen 232 times*1 finding'
}

@test "--races says how to get Oclgrind" {
    put .config/oclmux/a.ini '[driver oclgrind]\nnames = libgone.so'
    exits 1 oclmux check --races true
    prints --stderr "oclmux: --races needs Oclgrind's driver*"
}

@test "what PoCL cannot show is shown on mocks" {
    mock a version=2.1 slots=146
    finds newer_function
    prints 'error[call-failed]: clCreateBufferWithProperties is from OpenCL 3.0, but a-0 has OpenCL 2.1' '*'
    MOCK_BUILD_LOG="x.cl:1:1: error: use of type 'double' requires cl_khr_fp64" exits 1 oclmux check client begin
    prints --stderr '*fix: this device has no cl_khr_fp64*'
    mock a hole=47
    exits 1 oclmux check client begin launch finish end
    prints -59 --stderr \
        'error[call-failed]: clFinish failed with CL_INVALID_OPERATION; the cause is not known' '*kernel scale*'
}

@test "an injected failure counts only if it is ignored" {
    mock a
    oclmux check --inject clCreateBuffer:-4:3 client begin buffers end
    prints '0 -4' --stderr 'note[injected]: OCL_INJECT made clCreateBuffer fail*'
    exits 1 oclmux check --inject clCreateKernel:-6:2 client unset_argument
    prints --stderr 'error[injected]: *fix: the program went on as if the call had succeeded*'
}

# bats test_tags=lines
@test "findings gate CI" {
    mock a
    exits 1 oclmux check --json -o - client leak=20 |
        jq -c '.findings[] | [.kind, .severity, .site.function, .site.line > 0]'
    prints '["leak","error","make_leak",true]'
    put known '# ours\r\nLEAK mistakes.c\r\n'
    oclmux check --suppress known client leak=20
    prints --stderr '0 findings, 1 suppressed'
    put known 'leak other.c'
    exits 1 oclmux check --suppress known client leak=20
    prints --stderr 'error[leak]*'
    oclmux record -o r client leak=20
    oclmux report r
    prints '*error[leak]: 20 memory objects*'
}

# bats test_tags=lines
@test "a site without debug information is an object and offset" {
    mock a
    objcopy --strip-all "$BUILT/client" bare
    exits 1 oclmux check ./bare leak=20
    prints --stderr '*  in */bare+0x*'
    cp "$BUILT/client" old
    oclmux record -o r ./old leak=20
    touch -d yesterday old
    oclmux report r
    prints '*  in */old+0x*'
}

@test "shared memory may be freed while mapped, but not twice" {
    mock a
    oclmux check client shared_memory=1
    prints --stderr '0 findings'
    finds shared_memory=2
    prints 'error[double-release]: 64 bytes from clSVMAlloc are freed twice' '*'
}

@test "counting devices is a mistake only if the program then fails" {
    mock a
    oclmux check client count_accelerators=0
    prints --stderr 'note[call-failed]: *0 findings, 1 note'
    exits 1 oclmux check client count_accelerators=3
    prints --stderr 'error[call-failed]: the platform has no device*'
}

# bats test_tags=plain
@test "processes under a script are accounted for" {
    mock a
    exits 1 oclmux check bash -c 'client begin die=11; exit $?'
    prints --stderr '*error[ended]: client (pid *) ended by a signal*'
    cat >leave-behind <<'END'
        client begin await=never >out &
        until grep -qs waiting out; do sleep 0.1; done
END
    exits 1 oclmux check sh leave-behind
    prints --stderr 'error[unchecked]: *may still be running*'
}

# bats test_tags=plain
@test "findings skip the C++ wrappers" {
    mock a
    put CL/wrap.hpp 'static inline int wrap(void) { return clFlush(0) + 1; }'
    cat >m.c <<'END'
        #include <CL/cl.h>
        #include "CL/wrap.hpp"
        int main(void) {
            return wrap() + 35;
        }
END
    for level in 0 2; do
        cc -g -O$level -DCL_TARGET_OPENCL_VERSION=120 m.c "$LIB" -o m
        exits 1 oclmux check ./m
        prints --stderr '*  in main at */m.c:4' '*'
    done
}
