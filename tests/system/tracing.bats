# The text trace, fault injection, and `oclmux trace`.
load helpers

# The names of the calls in a trace, on one line.
called() {
    cut -d'(' -f1 | uniq | xargs
}

# bats test_tags=real
@test "a line shows arguments, outputs and names" {
    real pocl
    OCL_TRACE=1 client uneven_groups 2>&1 | timeless
    prints - <<'END'
        clGetPlatformIDs(8, &platforms, &found) = CL_SUCCESS platforms=[platform#1] found=1
        clGetDeviceIDs(platform#1, CL_DEVICE_TYPE_ALL, 1, &devices, NULL) = CL_SUCCESS devices=[device#1]
        clCreateContext(NULL, devices=[device#1], NULL, NULL, NULL) = context#1
        *clCreateKernel(program#1, "scale", NULL) = kernel#1 "scale"
        clCreateBuffer(context#1, CL_MEM_READ_WRITE, size=4096, NULL, NULL) = mem#1
        *clSetKernelArg(kernel#1 "scale", 0, size=8, &mem#2) = CL_SUCCESS
        *clEnqueueNDRangeKernel(queue#1, kernel#1 "scale", 1, NULL, global=[1000], local=[64], wait=[], NULL) = CL_INVALID_WORK_GROUP_SIZE
        *
END
    # PoCL 3 crashes when the scene goes on to launch the kernel that it did not get.
    OCL_TRACE_FILE=t OCL_TRACE=errors exits 0,139 client failed_build 2>/dev/null
    timeless t
    prints - <<'END'
        clBuildProgram(program#2, devices=[], NULL, NULL, NULL) = CL_BUILD_PROGRAM_FAILURE
          | build log on device#1:
          | *'missing'*
        clCreateKernel(program#2, "k", NULL) = NULL CL_INVALID_PROGRAM_EXECUTABLE
        *
END
    OCL_TRACE=callback,clFlush,clReleaseMemObject OCL_LOG=quiet client begin callback 2>&1 | timeless
    prints - <<'END'
        clReleaseMemObject(mem#3) <unfinished ...>
        clFlush(queue#1) = CL_SUCCESS
        clReleaseMemObject(mem#3) = CL_SUCCESS
END
}

@test "every call is traced and recorded alike" {
    mock a
    OCL_TRACE_FILE=t OCL_RECORD=r client every_call=0 null_handles >out
    cut -d'(' -f1 t | grep ^cl | sort -u | wc -l
    prints 134
    timeless t >traced
    oclmux show r | cut -d' ' -f3- | timeless | diff traced -
}

@test "calls are selected by group, glob and failure" {
    mock a
    OCL_TRACE='Kernel, !clRelease*' client begin launch end 2>&1 | called
    prints 'clCreateKernel clSetKernelArg clEnqueueNDRangeKernel'
    OCL_TRACE='*queue,errors' OCL_INJECT=clReleaseKernel:-5 client begin launch end 2>&1 | called
    prints 'clCreateCommandQueue clReleaseKernel clReleaseCommandQueue'
    OCL_TRACE='*NDRange*' client begin launch
    prints --stderr 'clEnqueueNDRangeKernel(queue#1, kernel#1 "scale", *'
    OCL_TRACE=0 OCL_TRACE_FILE=t client begin
    prints
    test ! -e t
    OCL_TRACE=kernal client begin
    prints --stderr 'oclmux: OCL_TRACE=kernal: kernal matches no call; *'
}

@test "a call that crashes or hangs is already there" {
    mock a clFinish=kill
    OCL_TRACE=sync exits 137 client begin finish 2>&1 | cat
    echo '<end>'
    prints 'clFinish(queue#1)<end>'
    mock a clFinish=hang
    OCL_TRACE_FILE=t client begin finish &
    until_true grep -q clFinish t
    kill $!
    exits 143 wait $!
    OCL_TRACE_FILE=t client default_platform
    tail -n 2 t
    prints a 'clFinish(queue#1) <unfinished ...>' 'clGetPlatformInfo(*'
}

@test "threads and processes keep their lines whole" {
    arguments='[^()]*("[^"]*"[^()]*)?(\([0-9]+ bytes\)[^()]*)?'
    whole='^(\[tid [0-9]+\] )?cl[A-Za-z]+\('$arguments'\) (= .*<[0-9.]+ [mun]?s>|<unfinished ...>)$'
    mock a
    OCL_TRACE_FILE=t at_once 3 client begin fork threads=300
    OCL_TRACE=1 at_once 3 client begin fork threads=300 2>&1 | cat >pipe
    for trace in t pipe; do
        grep -c 'clSetKernelArg.* = CL_SUCCESS' $trace
        grep -v Source $trace | exits 1 grep -Ev "$whole"
        prints 14409
    done
    SLURM_PROCID=7 OCL_TRACE_FILE=logs/%h.%r.%p.%% client begin fork arguments
    names logs | grep -c "^$(uname -n).7.[0-9]*.%$"
    head -qc 9 logs/*
    echo
    prints 2 '[rank 7] [rank 7] '
}

@test "invalid pointers do not turn into crashes" {
    mock a
    OCL_TRACE_FILE=t OCL_RECORD=r OCL_DEVICE_TIME=1 client wild_pointers
    oclmux show r | cut -d' ' -f3- | timeless
    prints - <<'END'
        clSetKernelArg(NULL, 0, size=8, P) = CL_INVALID_KERNEL
        *clCreateKernel(NULL, "xxxxxxxx", NULL) = NULL CL_INVALID_PROGRAM
        *
END
}

@test "a trace that cannot be written does no harm" {
    mock a
    OCL_TRACE_FILE=/dev/null/t client platforms
    prints a --stderr 'oclmux: cannot write the trace to /dev/null/t: Not a directory*'
    OCL_TRACE_FILE=t limited -f 8 client begin arguments=1000 end
    prints --stderr 'oclmux: the trace in */t stopped: File too large; the program goes on'
}

@test "extension functions are traced by revision" {
    rest='mem#1, mem#2, src_offset=4, dst_offset=8, size=64, 0, NULL, NULL, NULL) = CL_SUCCESS'
    mock a extensions commands=4
    OCL_TRACE=commands client begin commands=0
    prints --stderr "*clCommandCopyBufferKHR(commands#1, NULL, $rest*"
    mock a extensions commands=5
    OCL_TRACE=commands client begin commands=1
    prints --stderr "*clCommandCopyBufferKHR(commands#1, NULL, NULL, $rest*"
    mock a extensions commands=99
    OCL_TRACE=platform,commands client begin commands=1 2>&1 | grep -c untraced
    prints 5
    mock a extensions
    mock b extensions
    OCL_TRACE='*INTEL' client unified_memory=2
    prints clMemFreeINTEL clMemFreeINTEL --stderr \
        'clHostMemAllocINTEL(context#1, NULL, size=64, 0, NULL) = 0x*clHostMemAllocINTEL(context#2*'
    mock a offers=clOddMOCK
    OCL_TRACE=1 client lookup=clOddMOCK
    prints '1 1' --stderr '*  | calls to clOddMOCK are untraced*'
}

# bats test_tags=real
@test "a real command buffer is traced" {
    real pocl
    # The versions of PoCL that name their device so have the newer signatures.
    newer=$(oclmux list | awk '/device 0: cpu-/ { count++ } END { print count + 0 }')
    OCL_TRACE=commands client begin commands="$newer" end
    prints --stderr '*clEnqueueCommandBufferKHR(queues=[], commands#1, wait=[], NULL) = CL_SUCCESS*'
}

@test "ranges are harmless when nothing traces" {
    mock a
    client range=x
    prints
    OCL_TRACE=range client range=solve
    prints --stderr 'clPushRangeOCLMUX("solve") = CL_SUCCESS*' 'clPopRangeOCLMUX() = CL_SUCCESS*'
}

@test "chosen calls fail" {
    mock a
    OCL_INJECT=clCreateBuffer:CL_MEM_OBJECT_ALLOCATION_FAILURE:4 client begin buffers=3
    prints '1 0' '0 -4' '1 0'
    OCL_TRACE=errors OCL_INJECT='clcreatebuffer:out_of_resources:4+, clFinish:-6' client begin buffers=3 finish
    prints '1 0' '0 -5' '0 -5' -6 --stderr \
        'clCreateBuffer(*) = NULL CL_OUT_OF_RESOURCES (injected) <*' \
        'clFinish(queue#1) = CL_OUT_OF_HOST_MEMORY (injected)*'
    OCL_INJECT=clFinish:CL_NOPE client begin finish
    prints 0 --stderr 'oclmux: OCL_INJECT=clFinish:CL_NOPE: CL_NOPE is no OpenCL error*'
}

@test "foreign text stays text" {
    mock a
    printf 'kernel=q"\\\033[31m\xff\xc2\x9b\xc3\xa9 name=\033]0;x\a' >liba.so.conf
    traced=(env OCL_TRACE_FILE=t OCL_RECORD=r OCL_DEVICE_TIME=1)
    MOCK_BUILD_LOG=$'error \033[2J"\xfe' exits 99 "${traced[@]}" client begin
    prints --stderr '*clBuildProgram*does not hold'
    grep -A1 'build log' t
    prints '*  | error \x1b[2J*\xfe'
    "${traced[@]}" client begin launch finish range=$'\033"'
    prints 0
    grep -m1 NDRange t
    prints '*kernel#1 "q\"\\\x1b[31m\xff\xc2\x9bé"*'

    oclmux show --full r >show.txt 2>/dev/null
    oclmux report r >report.txt 2>/dev/null
    oclmux list >list.txt
    oclmux doctor >doctor.txt
    cat ./*.txt t | iconv -f utf-8 -t utf-8 | exits 1 grep '[[:cntrl:]]'

    oclmux export -o x.json r 2>/dev/null
    oclmux report --json r >report.json 2>/dev/null
    oclmux list --json >list.json
    cat x.json report.json list.json | iconv -f utf-8 -t utf-8 | jq -r type
    prints object object object
}

@test "the live trace loses nothing, in bounded space" {
    mock a
    mkfifo slow
    oclmux trace -e clSetKernelArg -o slow client begin fork threads=200000 &
    {
        sleep 1
        du -sk oclmux-*/ | awk '{ print $1 < 50000 }'
        grep -c CL_SUCCESS
    } <slow
    wait $!
    prints 1 3200003
    names oclmux-*/ | exits 1 grep live
}

@test "the live trace ends with the account of a death" {
    mock a clFinish=kill
    exits 137 oclmux trace -e sync client begin launch=2 finish
    prints - <<'END'
        --stderr
        clFinish(queue#1) <unfinished ...>
        +++ client (pid *) was killed by SIGKILL
        +++ in flight: clFinish(queue#1)
        +++ not known to have finished: kernel scale global=[1024] local=[64] on queue#1, 2 times, enqueued by *
END
    exits 5 oclmux trace client quick_exit=5
    prints --stderr 'oclmux: no OpenCL call was seen from client: it may*'
}

@test "the program goes on if the reader dies" {
    mock a
    oclmux trace -o t client begin await=go arguments=3000000 finish >out &
    until_true grep -q waiting out
    kill -KILL $!
    exits 137 wait $!
    touch go
    until_true grep -q 0 out
    names oclmux-*/ | exits 1 grep live
    prints --stderr '*oclmux: the oclmux command that was reading the calls has gone*'
}

@test "commands pass on signals and status" {
    mock a
    for verb in run 'trace -o t' 'record -o r' 'check -o t'; do
        read -ra words <<<"$verb"
        exits 7 oclmux "${words[@]}" -- client begin quick_exit=7
        rm -f out
        oclmux "${words[@]}" client begin await=never >out &
        until_true grep -q waiting out
        kill $!
        exits 143 wait $!
        prints
        exits 127 oclmux "${words[@]}" nowhere
        prints --stderr 'oclmux: cannot run nowhere: No such file or directory'
    done
}

# misused ARGUMENT...
misused() {
    exits 2 oclmux "$@"
    prints --stderr 'oclmux: *(see `oclmux help*`)'
}

@test "usage errors exit with 2" {
    misused
    misused frob
    misused run
    misused record true
    misused show
    misused show a b
    misused export r
    misused list --frob
    misused list -e 1
    misused trace -e nonsense true
    misused check --hang soon true
    misused run --probe perhaps true
    misused run --drivers
    oclmux --version
    prints "oclmux $(version)"
    oclmux --help
    oclmux record --help
    prints 'usage: *  check *--device-time[=N]*'
}

@test "a closed pipe or a full log does not end the program" {
    mock a
    OCL_TRACE=1 client begin arguments=20000 finish 2>&1 >out | head -n 1 >first
    cat out
    prints 0
    head -c 4096 /dev/zero >log
    OCL_RECORD=r limited -f 4 client begin finish 2>>log
    prints 0
}

# bats test_tags=real
@test "a build's callback may release its program" {
    real pocl
    OCL_TRACE_FILE=t OCL_RECORD=r client begin build_and_let_go end 2>/dev/null
    grep -c 'build log' t
    prints -11 1
}

@test "a layer that has ended is not called under a partial trace" {
    mock a
    OCL_TRACE=kernel OPENCL_LAYERS=$BUILT/layer.so client at_exit 2>/dev/null | tail -n 2
    prints 'layer.so: clDeinitLayer*' late
}
