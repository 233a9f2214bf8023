# check: mistakes that kernels make with their memory, found by running launches again.
# bats file_tags=real
load helpers

setup() {
    begin_test
    real pocl
}

# kernel TYPE BODY: k.cl, in which i is the work-item. Each buffer has 4,096 bytes.
kernel() {
    put k.cl '%s\n' "kernel void k(global $1 *out, global const float *in) { long i = get_global_id(0); $2 }"
}

# found STATUS [WORD...]: the findings of a run of k.cl, but for objects that were left at exit.
found() {
    exits "$1" oclmux check --json -o found.json -- client "${@:2}" kernel=k.cl >/dev/null
    jq -r '.findings[] | select(.kind != "held-at-exit") | "\(.severity) \(.kind): \(.message)", .detail // empty' found.json |
        sed '/^$/d; /^the launch has/d'
}

# bats test_tags=plain
@test "a write past the end is named with its launch, argument and bytes" {
    kernel float 'out[i + 2] = 1;'
    found 1
    prints 'error out-of-bounds: k:1 writes past the end of argument 0 (out)' \
        'it writes between bytes 4096 and 4103 of 4096, which are [1024] to [1025] as float'
}

# bats test_tags=plain
@test "a write before the start is found, and so is a copy from one outside to another" {
    kernel short 'if (!i) out[-1] = out[-1] ^ 1;'
    found 1
    kernel float 'if (!i) out[1024] = in[1024];'
    found 1
    prints 'error out-of-bounds: k:1 writes before the start of argument 0 (out)' '*[-1] to [-1] as short' \
        'error out-of-bounds: k:1 writes past the end of argument 0 (out)' '*[1024] to [1024] as float'
}

# bats test_tags=plain
@test "one launch in a thousand is found if its sizes or its scalars are new" {
    local way
    for way in size count; do
        exits 1 oclmux check -- client overrun_once=$way
        prints --stderr 'error[out-of-bounds]: mark:700 writes past the end of argument 0 (o)' '*'
    done
}

# bats test_tags=plain
@test "a read outside is found if it reaches a result, and only then" {
    kernel float 'out[i] = 0 * in[i + 1];'
    found 1
    kernel int 'out[i] = as_int(in[i - 1]) & 1 << 30;'
    found 1
    prints 'error out-of-bounds: k:1 reads past the end of argument 1 (in), and that reaches a result' \
        '[1023] of argument 0 (out) depends on what lies outside those 4096 bytes' \
        'error out-of-bounds: k:1 reads before the start of argument 1 (in), and that reaches a result' \
        '[0] of argument 0 (out) depends*'
    kernel float 'float x = ((volatile global const float *)in)[i + 1]; out[i] = i < 1023 ? x : 0;'
    found 0
    prints
}

@test "unwritten memory that reaches a result is found, in floats and in counters" {
    kernel float 'out[i] = in[i] + 0 * out[i];'
    found 1
    prints 'error unwritten: k:1 reads argument 0 (out) before anything has written it, and that reaches a result' \
        'bytes 0 to 4095 are unwritten, and [1] of argument 0 (out) depends on what they hold' \
        'the buffer was created by *'
    kernel float 'out[i] *= 2;'
    found 1
    kernel int 'atomic_inc(out + 3);'
    found 1 times=2
    prints 'error unwritten: k:1 *' '*] of argument 0*' 'error unwritten: k:1 *' '*[3] of argument 0*'
}

@test "unwritten memory may be copied, overwritten and left alone" {
    kernel float 'if (i < 100) out[i] = out[i + 512];'
    found 0
    kernel float 'if (i < 100) { out[i] = 1; out[i] += in[i]; }'
    found 0 times=2
    prints
}

@test "a transfer writes only its own bytes" {
    exits 1 oclmux check -- client add_to_half_written=1024
    prints --stderr 'error[unwritten]: add:1 reads argument 1 (from) *' '    bytes 2048 to 4095 are unwritten, and [512] of argument 0 (to) *'
    oclmux check -o /dev/null -- client add_to_half_written=512
}

@test "and so does a launch" {
    exits 1 oclmux check -- client add_to_half_computed=1024
    prints --stderr 'error[unwritten]: add:2 reads argument 1 (from) *' '    bytes 2048 to 4095 are unwritten, and [512] of argument 0 (to) *'
    oclmux check -o /dev/null -- client add_to_half_computed=512
}

@test "results that vary by themselves are no finding, and the summary says so" {
    kernel ulong 'if (!i) *out = __builtin_readcyclecounter();'
    found 0
    jq -r '.memory.omissions[]' found.json
    prints 'k:1: its results vary from run to run, so only its writes were checked'
}

@test "a write to a read-only buffer is found" {
    exits 1 oclmux check -- client write_read_only
    prints --stderr 'error[read-only]: add:1 writes to argument 0 (to), which is CL_MEM_READ_ONLY' '*'
}

@test "the first NaN from finite inputs is a note" {
    kernel float 'out[i] = sqrt(fabs(in[i] - 7) - 1);'
    found 0 times=2
    prints 'note not-finite: k:1 makes *nan in [7] of argument 0 (out), from finite inputs'
}

# bats test_tags=plain
@test "of several launches, the one that faulted is named, and the crash belongs to it" {
    kernel int 'out[(long)in[1] << 42] = 1;'
    found 1 aliases
    jq -r '.findings[0].aftermath' found.json
    prints 'error kernel-fault: k:1 faults, most likely far outside its memory' \
        'run again by itself, the process was killed by SIGSEGV' 'client * was killed by SIGSEGV inside clEnqueueNDRangeKernel'
}

@test "kernels print once, and the summary says how many launches were looked at" {
    kernel int 'out[i] = 0; if (!i) printf("launch\n");'
    oclmux check -o said -- client times=20 kernel=k.cl | grep -c launch
    grep ran.again said
    oclmux check --capture --json -o said -- client times=20 kernel=k.cl >/dev/null
    jq -c .memory said
    prints 20 '3 of 20 launches ran again, to check what they read; --capture[=LIST] chooses others' \
        '{"launches":20,"checked":20,"omissions":[],"unguarded":[]}'
}

@test "every kind of legal launch passes" {
    exits 0,1 oclmux check --capture --json -o found.json -- client aliases changed_inputs no_host_access values \
        images sampler interior_pointers linked held_launches
    jq -c '[.memory.checked, .memory.launches], (.findings[].kind | select(. != "held-at-exit" and . != "leak"))' found.json
    prints '[32,32]'
}

@test "a limit that stops the sample is stated, and fails nothing" {
    oclmux check --capture-limit 1M -- client churn=3
    prints --stderr '*0 of 3 launches ran again*' '  capture stopped in process * (it reached OCL_CAPTURE_LIMIT)*' '0 findings*'
}

@test "with --calls-only, no memory is looked at" {
    oclmux check --calls-only --record run --json -o found.json -- client write_read_only
    jq .memory.checked found.json
    names run | sed 's/.*\.//'
    prints 0 oclmux
}
