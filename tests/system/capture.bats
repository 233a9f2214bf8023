# Capture: launches are stored whole, and the program is none the worse.
# bats file_tags=real
load helpers

setup() {
    begin_test
    real pocl
}

# replays COUNT SCENE...: so many launches are captured, and give the same bits when run again.
replays() {
    rm -rf run
    oclmux record -o run --capture -- client "${@:2}"
    oclmux compare --against same --tolerance 0 --json run | jq -c '[.agree, .differ, .complete]'
    prints "[$1,0,true]"
}

@test "aliased arguments and sub-buffers stay aliased" {
    replays 3 aliases
}

@test "an input is stored anew after a write, a fill, a copy or a map" {
    replays 15 changed_inputs
}

@test "buffers that the host may not read are captured" {
    replays 2 no_host_access
}

@test "structs, vectors, local memory, null buffers and offsets are captured" {
    replays 1 values
}

@test "images of each type and samplers are captured" {
    replays 7 images sampler
}

@test "a pointer into the middle of SVM takes the whole allocation" {
    replays 1 interior_pointers
}

@test "linked programs and binaries are captured" {
    client save_binary
    replays 2 linked from_binary
}

@test "included headers travel with the capture" {
    put 'inc/outer.h' '#include "deep/inner.h"\n'
    put 'inc/deep/inner.h' '#include "beside.h"\r\n'
    put 'inc/deep/beside.h' '#define VALUE 0x2a\n'
    put k.cl '#include <outer.h>\nkernel void k(global int *o, global float *i) { o[get_global_id(0)] = VALUE; }'
    oclmux record -o run --capture -- client "options=-I $PWD/inc" kernel=k.cl
    rm -r inc k.cl
    oclmux compare --against same run
    prints '2a 2a 2a 2a' '1 launch compared on *: 1 agrees, 0 differ'
}

@test "launches that a user event holds are captured as they run" {
    replays 2 held_launches
    replays 2 out_of_order
}

@test "threads and callbacks may launch" {
    replays 200 launching_threads=8
    replays 2 launch_in_callback
}

@test "legal programs work under capture and every override" {
    local scenes=(free_by_callback pinned_for_good program_from_its_kernel event_in_its_callback
        awaited_by_callbacks rebuild await_destructor held_launches out_of_order
        launching_threads=4 launch_in_callback images changed_inputs linked save_binary from_binary)
    client "${scenes[@]}" >bare
    oclmux record -o run --capture -- client "${scenes[@]}" | diff bare -
    oclmux record -o all --capture --serial --fill nan --sources saved --build-options=-DX \
        --device-time --log quiet -- client "${scenes[@]}" | diff bare -
}

@test "pointers inside data are marked, and never count as equal" {
    exits 1 oclmux compare --against same -- client pointers_in_data
    prints --stderr 'note[not-compared]: 1 launch could not be compared' \
        '  follow:1: argument 1 reaches memory through pointers that are stored in its data' '' \
        'error[unchecked]: nothing was compared' '*'
}

@test "a list chooses launches by kernel and number" {
    oclmux record -o run --capture='ADD:2-3,add:14+,!add:15' -- client changed_inputs aliases
    oclmux compare --against same --json run | jq .compared
    exits 1 oclmux compare --against same -k add:15 run
    prints 4 'error[unchecked]: no launch of add:15 was captured' '*'
    exits 2 oclmux record -o run --capture=add:0 -- true
    prints --stderr 'oclmux: --capture: *add:0*'
}

# bats test_tags=plain
@test "after a crash in a kernel, its inputs are there" {
    put k.cl 'kernel void k(global int *o, global float *i) { o[(size_t)i[1] << 42] = 1; }'
    exits 139 oclmux record -o run --capture -- client kernel=k.cl
    oclmux extract -k k:1 -o bug run
    tail -c 4096 bug/arg1_i.npy | od -An -N12 -f | xargs
    prints '0 1 2' --stderr '*'
    exits 1 oclmux compare --against same run
    prints 'error[fault]: k:1 crashes on *' '    the process was killed by SIGSEGV' \
        '    on *, the program ended while it ran' '*'
}

@test "what does not change is stored once" {
    put k.cl 'kernel void k(global float *o, global float *i) { o[get_global_id(0)] = i[7]; }'
    oclmux record -o run --capture -- client times=1000 kernel=k.cl >/dev/null
    (($(cat run/*.capture | wc -c) < 100000))
}

@test "at the limit, capture stops, the program goes on, and compare says so" {
    oclmux record -o run --capture --capture-limit 10M -- client churn=6
    prints --stderr 'oclmux: capture stopped at OCL_CAPTURE_LIMIT, 10* MiB; the program goes on'
    (($(cat run/*.capture | wc -c) <= 10 << 20))
    exits 1 oclmux compare --against same run
    prints '*error[unchecked]: *OCL_CAPTURE_LIMIT*' '*1 agrees*'
}

@test "a limit on file size stops the capture, and not the program" {
    client churn
    limited -f 10000 oclmux record -o run --capture -- client churn=6
    prints --stderr 'oclmux: capture to */run stopped: *; the program goes on'
    exits 1 oclmux compare --against same run
    prints '*error[unchecked]: *'
}

@test "a live comparison needs no more disk than the limit" {
    oclmux compare --against same --capture-limit 40M -- client churn=30
    prints --stderr '30 launches compared on *: 30 agree, 0 differ'
}

@test "damaged data is reported, and never compared" {
    oclmux record -o run --capture -- client churn=2
    printf 'damage' | dd of="$(echo run/*.capture)" bs=1 seek=100000 conv=notrunc status=none
    exits 1 oclmux compare --against same run
    prints '*error[unchecked]: *damaged*'
}

@test "capture without a recording is refused in words" {
    OCL_CAPTURE=1 client aliases
    prints --stderr 'oclmux: OCL_CAPTURE*: launches are captured into a recording, so set OCL_RECORD too'
}

@test "the trace shows none of capture's own calls" {
    OCL_RECORD=plain client held_launches changed_inputs
    OCL_RECORD=captured OCL_CAPTURE=1 client held_launches changed_inputs
    diff <(oclmux show plain | grep -o ' cl[A-Za-z]*(') <(oclmux show captured | grep -o ' cl[A-Za-z]*(')
}
