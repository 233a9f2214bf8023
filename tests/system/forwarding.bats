# Exports, routing, and drivers' faulty tables.
load helpers

# exports LIBRARY: its functions, with their versions.
exports() {
    nm -D --defined-only "$1" | awk '$2 == "T" { print $3 }' | sort
}

# bats test_tags=plain
@test "the exports are those of both loaders and nothing else" {
    exports "$LIB" >ours
    wc -l <ours
    prints 134
    exports "$(system_loader)" | comm -23 - ours
    exits 1 grep -v '^cl.*@@OPENCL_' ours
    grep 3.1 ours
    prints clGetKernelSuggestedLocalWorkSize@@OPENCL_3.1
    nm -D --defined-only "$LIB" | exits 1 grep -v ' [TA] '
    readelf -d "$LIB" | grep NEEDED | exits 1 grep -v -e libc.so -e libdl.so -e libpthread.so -e ld-linux
}

@test "every call reaches its own driver" {
    mock a
    mock b icd2
    mock c
    client every_call=0 every_call=1 every_call=2
}

@test "NULL handles give the code of their type" {
    client null_handles
    prints 124
    mock a
    client platforms null_handles bad_platforms
    prints a 124
}

@test "a NULL platform is the default" {
    mock a
    mock b
    client default_platform
    prints a
    OCL_ICD_DEFAULT_PLATFORM=1 client default_platform other_routes
    prints b b-0 '*'
    OCL_ICD_DEFAULT_PLATFORM=2 client default_platform
    prints '' --stderr 'oclmux: OCL_ICD_DEFAULT_PLATFORM=2: the last platform is number 1*'
}

@test "an empty slot is an invalid operation" {
    mock a hole=46
    client every_call=0
    prints 'clFlush -59'
    mock a hole=136 named=clGetKernelSubGroupInfoKHR
    client every_call=0
}

@test "garbage after a short table is not called" {
    for beyond in '' edge; do
        mock a version=2.1 slots=146 "$beyond"
        client every_call=0
        prints - <<'END'
            clCreateBufferWithProperties -59
            clCreateImageWithProperties -59
            clSetContextDestructorCallback -59
            clGetKernelSuggestedLocalWorkSize -59
END
    done
}

@test "the newest slot needs a promise or a name" {
    mock a version=1.2
    client every_call=0
    prints 'clGetKernelSuggestedLocalWorkSize -59'
    mock a hole=149
    client every_call=0
    prints 'clGetKernelSuggestedLocalWorkSize -59'
    mock a version=3.0 named=clGetKernelSuggestedLocalWorkSize
    client every_call=0
    mock a hole=149 named=clGetKernelSuggestedLocalWorkSizeKHR
    client every_call=0
}

@test "a slot bound to the loader does not recurse" {
    mock a bound=clRetainContext
    client every_call=0
    prints
    mock a bound=clFlush
    client every_call=0
    prints 'clFlush -59'
}

@test "platforms of cl_khr_icd 2 have their own functions" {
    mock a icd2 platforms=2
    client every_call=0 every_call=1
    prints 'clFlush -59'
    mock a icd2=half
    mock b
    client platforms
    prints b
}

@test "a driver may have several tables" {
    mock a two_tables
    mock b two_tables
    client rig=0 rig=1
}

@test "lookups try each driver with the suffix" {
    mock a suffix=TWIN
    mock b suffix=TWIN offers=clOnlyInBTWIN
    mock c offers=clOddKHR
    client lookup=clOnlyInBTWIN lookup=clOddKHR lookup=clCreateFromGLBuffer lookup=clFinish
    prints '1 0' '0 0' '1 1' '0 0'
    client lookup=clIcdGetPlatformIDsKHR lookup=clIcdSetPlatformDispatchDataKHR
    prints '0 1' '0 0'
    client loader_info
    prints 'OpenCL 3.1' "$(version)" oclmux '**'
}

@test "layers chain with either entry point" {
    mock a
    cp "$BUILT/layer.so" inner.so
    cp "$BUILT/legacy.so" middle.so
    cp "$BUILT/layer.so" outer.so
    put layers/1.lay '../inner.so\r\n'
    OPENCL_LAYER_PATH=layers OPENCL_LAYERS=./middle.so:./outer.so:./inner.so client at_exit rig=0
    prints - <<'END'
        inner.so: clInitLayerWithProperties with 1 platforms
        middle.so: clInitLayer with 1 platforms
        outer.so: clInitLayerWithProperties with 1 platforms
        outer.so: clFinish
        middle.so: clFinish
        inner.so: clFinish
        outer.so: clDeinitLayer with 1 platforms
        inner.so: clDeinitLayer with 1 platforms
        middle.so: clFinish
        late
END
    OCL_ICD_FORCE_LEGACY_TERMINATION=1 OPENCL_LAYERS=./inner.so client platforms
    prints 'inner.so: clInitLayer with 1 platforms' a
    OPENCL_LAYERS=./liba.so client platforms
    prints a --stderr 'oclmux: skipped layer ./liba.so: it lacks clGetLayerInfo*'
}

# bats test_tags=real
@test "real drivers run a kernel side by side" {
    real pocl mesa rusticl oclgrind
    RUSTICL_ENABLE=llvmpipe LP_CL=1 saxpy | grep -c 'results are right'
    prints 4
    OCL_DRIVERS=oclgrind client new_queue newest_call
    prints -59
}

# bats test_tags=plain
@test "run reaches a program however it finds the library" {
    mock a
    mkdir other
    cp "$(system_loader)" other/libOpenCL.so.1
    ln -s libOpenCL.so.1 other/libOpenCL.so
    LD_LIBRARY_PATH=other LD_PRELOAD=$LIB opener libOpenCL.so 1
    prints '1 */stage/*'
    for name in libOpenCL.so libOpenCL.so.1 "$PWD/other/libOpenCL.so.1"; do
        LD_LIBRARY_PATH=other oclmux run opener "$name" 1
        prints '1 */stage/*'
    done
    cp -a "$TREE" 'a b'
    'a b/bin/oclmux' run opener libOpenCL.so 1
    prints '1 */a b/*'
}

# bats test_tags=plain
@test "run leaves other libraries and a driver called libOpenCL alone" {
    driver clvk/libOpenCL.so.1 name=clvk
    OCL_VENDOR_PATH=clvk/libOpenCL.so.1 oclmux run client platforms
    prints clvk
    mock a
    cp "$BUILT/opener" .
    patchelf --set-rpath "$BUILT" opener
    oclmux run ./opener plugin.so 1
    prints 'constructor: 1' '*'
}
