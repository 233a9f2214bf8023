# Programs with a loader of their own, which get the tools as a standard layer; and doctor on those.
# bats file_tags=real,plain
load helpers

# ./private has the system's loader under another name, and takes its functions from nowhere else.
setup() {
    begin_test
    real pocl
    cp "$(system_loader)" libprivate.so
    patchelf --set-soname libprivate.so libprivate.so
    cp "$BUILT/saxpy" private
    patchelf --replace-needed libOpenCL.so.1 libprivate.so private
    patchelf --set-rpath "$PWD" private
    LAYER=$TREE/lib/oclmux/standard-layer.so
}

# The program's own calls would bind to a preloaded library.
alone() {
    oclmux "$@" -- env -u LD_PRELOAD ./private >/dev/null
}

@test "a private loader's calls are traced as ours are, each once" {
    oclmux trace --bare -o ours -- saxpy >/dev/null
    alone trace --bare -o theirs
    diff ours theirs
    oclmux trace --bare -- opener ./libprivate.so 2
    prints "1 ./libprivate.so" --stderr 'clGetPlatformIDs(0, NULL, &found) = CL_SUCCESS found=1' 'clGetPlatformIDs(*'
}

@test "check, record and compare reach it too" {
    alone record -o r --device-time
    oclmux report --json r | jq .kernels[0].device.count
    alone compare --against same --json -o compared
    jq -c '[.agree, .complete]' compared
    prints 1 '[1,true]'
    sed -i 's/y\[i] += a/y[i+1]+=a/' private
    exits 1 alone check
    prints --stderr '*error[out-of-bounds]: saxpy:1 writes past the end*in saxpy at *'
}

@test "the layer works by itself, says what cannot apply, and is passed over by our loader" {
    OPENCL_LAYERS=$LAYER OCL_TRACE=clGetPlatformIDs OCL_DEVICES=gpu opener ./libprivate.so 1
    prints '1 *' --stderr "oclmux: OCL_DEVICES=gpu cannot apply: the program finds its drivers by a loader of its own, in $PWD/libprivate.so*" \
        'clGetPlatformIDs(*'
    OPENCL_LAYERS=$LAYER OCL_TRACE=clGetPlatformIDs opener "$LIB" 1 2>&1 | grep -c ^clGet
    prints 1
}

@test "doctor knows the loader that a Python's pyopencl takes, and a remedy that works" {
    module=env/lib/python3.12/site-packages/pyopencl/_cl.so
    mkdir -p env/bin "${module%/*}"
    cp /bin/true env/bin/python3.12
    ln -s python3.12 env/bin/python
    cp "$(system_loader)" env/lib/libOpenCL.so.1
    cp "$BUILT/plugin.so" "$module"
    patchelf --force-rpath --set-rpath "$PWD/env/lib" "$module"
    LD_LIBRARY_PATH=$TREE/lib exits 1 oclmux doctor --json env/bin/python | jq -r '.program | .library, .remedy'
    prints "$PWD/env/lib/libOpenCL.so.1" 'start it with `oclmux run -- env/bin/python`, or set LD_PRELOAD=*'
    LD_PRELOAD=$LIB oclmux doctor --json env/bin/python | jq .program.ours
    prints true
}

@test "doctor tries layers and injections, and warns of a cache on the network" {
    OPENCL_LAYERS=$BUILT/layer.so:$BUILT/mock.so:nowhere.so OCL_INJECT=clFinish:-5,clFnish:-5 \
        exits 1 oclmux doctor --json | jq -r '.problems[]'
    prints 'OCL_INJECT=*: clFnish matches no call*' 'the layer */mock.so cannot be used: it lacks clGetLayerInfo*' \
        'the layer nowhere.so cannot be used: *'
    oclmux doctor --json | jq -r '.notes[]'
    prints
    LD_PRELOAD=$BUILT/faults.so FAULT_NFS=1 oclmux doctor --json | jq -r '.notes[]'
    prints "the kernel cache of pocl, $POCL_CACHE_DIR, is on a network file system (NFS), *set POCL_CACHE_DIR to *"
}
