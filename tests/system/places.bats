# Whose line it is: Python scripts and C++ functions; and reading a trace.
load helpers

script() {
    cat >script.py <<'END'
import sys, numpy, pyopencl as cl
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
program = cl.Program(context, """kernel void k(global int *n, long at) { n[get_global_id(0) * at] = 1; }
    kernel void spin(global volatile int *n) { while (*n != 5); }""").build()
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numpy.zeros(100, numpy.int32))
def launch(items, group, at):
    program.k(queue, (items,), group, buffer, numpy.int64(at))
    queue.finish()
if sys.argv[1] == "hang":
    program.spin(queue, (1,), None, buffer).wait()
launch(*eval(sys.argv[1]))
END
}

# line ARGUMENT [FLAG...]: the kind and the place of the script's first finding.
line() {
    exits 1 oclmux check --json -o found.json "${@:2}" -- /usr/bin/python3 script.py "$1" 2>/dev/null
    jq -r '.findings[0] | "\(.kind) \(.site.file | sub(".*/"; "")):\(.site.line)"' found.json
}

# bats test_tags=real,plain,pyopencl
@test "a pyopencl script's findings have its own lines" {
    real pocl
    script
    oclmux check -o /dev/null -- /usr/bin/python3 script.py 100,None,1
    line '100,(64,),1' --calls-only
    line 101,None,1
    line '100,None,1<<42'
    line hang --hang 3
    prints 'call-failed script.py:8' 'out-of-bounds script.py:8' 'kernel-fault script.py:8' 'hang script.py:11'
}

# bats test_tags=real,plain,pyopencl
@test "a recording has them only on request" {
    real pocl
    script
    oclmux record -o plain -- /usr/bin/python3 script.py 100,None,1
    oclmux record -o placed --sites -- /usr/bin/python3 script.py 100,None,1
    oclmux show --sites -e clFinish plain
    oclmux show --sites -e clFinish placed
    prints '* from */pyopencl/_cl*' "* from $PWD/script.py:9"
}

# bats test_tags=real,lines
@test "C++ names are demangled, and either form suppresses" {
    real pocl
    exits 1 oclmux check -- client mangled
    prints --stderr '*  in solver::step(int) at */habits.c:*'
    for name in 'solver::step' _ZN6solver4stepEi; do
        put known 'call-failed %s\n' "$name"
        oclmux check -o /dev/null --suppress known -- client mangled
    done
}

# bats test_tags=real
@test "scalars are printed by their types, where those are plain" {
    real pocl
    OCL_TRACE=clSetKernelArg OCL_TRACE_FILE=text client scalars
    oclmux trace -o traced -e clSetKernelArg client scalars
    oclmux record -o r client scalars
    oclmux show -o shown -e clSetKernelArg r
    for file in text traced shown; do
        grep -oP '"k", \d, size=\d, \K.*(?=\) = )' "$file" | xargs
        prints '0.25 -7 4000000000 3.0 (1, -2) &0x3e800000'
    done
}

# bats test_tags=real
@test "show picks a kernel or an object, and two bare runs are the same" {
    real pocl
    oclmux record -o one --device-time client thrifty frames
    oclmux record -o two client thrifty frames
    oclmux show --bare one >one.txt
    oclmux show --bare two | diff one.txt -
    grep -m 1 clEnqueueReadBuffer one.txt
    prints 'clEnqueueReadBuffer(queue#1, mem#4, CL_TRUE, offset=0, size=4, ADDRESS, wait=[], NULL) = CL_SUCCESS'
    oclmux show --bare -k 'sc*' one | cut -d'(' -f1 | uniq -c | xargs
    oclmux show --bare --object mem#4 one | cut -d'(' -f1 | sort | uniq -c | xargs
    prints '1 clCreateKernel 3 clSetKernelArg' \
        '1 clCreateBuffer 64 clEnqueueNDRangeKernel 32 clEnqueueReadBuffer 64 clSetKernelArg'
    oclmux show -k nothing one
    exits 2 oclmux show --object buffer one
    prints --stderr 'oclmux: no call was about nothing' 'oclmux: --object buffer: expected a name as a trace prints it*'
}

# bats test_tags=real,lines
@test "what is held at exit is folded by line, and the rest is counted" {
    real pocl
    oclmux check -- client many_held
    prints --stderr 'note[held-at-exit]: 16 objects (2.0 MiB) still held*' \
        '    2 memory objects (2.0 MiB) from do_many_held at *' '*    and 6 more objects (3 B) in 6 more lines' '*'
}
