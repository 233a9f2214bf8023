# report: where the time went, advice, windows, and two recordings side by side.
load helpers

# advice MOCK-WORDS SCENE: the advice on the scene, and then on its thrifty form, which must be none.
advice() {
    mock a "$1"
    rm -rf wasteful thrifty
    oclmux record -o wasteful --device-time client "$2"
    oclmux record -o thrifty --device-time client thrifty "$2"
    oclmux report --json wasteful | jq -r '.advice[] | "\(.kind): \(.message)"'
    oclmux report --json thrifty | jq -r '.advice[] | "thrifty \(.kind)"'
}

@test "wasteful transfers get advice, and thrifty ones none" {
    advice clEnqueueWriteBuffer=nap round_trips
    prints 'round-trip: data that * read back is written to the device again: 1.0 MiB, 32 times'
    advice clEnqueueWriteBuffer=nap small_writes
    prints 'small-transfers: 31 small transfers of 4 B each follow another'
    advice clEnqueueWriteBuffer=nap blocking_writes
    prints 'blocking-transfers: clEnqueueWriteBuffer blocks 32 times, for 1.0 MiB each'
}

@test "so do needless waits, builds and objects, and a launch that is too small" {
    advice clFinish=nap waits_between
    prints 'wait-after-launch: clFinish waits after every launch, 31 times, and then only launches again'
    advice clBuildProgram=nap rebuilds
    prints 'rebuild: the same source is built again with the same options, once; first by *'
    advice clCreateKernel=nap kernels_in_loop
    prints 'objects-in-loop: clCreateKernel makes an object in a loop, 31 times after releasing one'
    advice units=8 one_group
    prints 'small-launch: a launch of scale is too small for the device: 64 by 64 gives work to 1 of its 8 compute units'
}

# bats test_tags=lines
@test "advice comes first, the largest on top, with its place and its fix" {
    mock a clEnqueueWriteBuffer=nap clBuildProgram=nap
    oclmux record -o r client rebuilds blocking_writes
    oclmux report r
    prints '* calls by 1 process*' 'Where the time went' '*building programs' '*in transfers' '*waiting for the device' \
        '*launching kernels' '*in other calls' "*in the host's own code" '*Advice, with the most that each could save' \
        '* ms  clEnqueueWriteBuffer blocks 32 times*' '            in * at */habits.c:*' '            fix: make it non-blocking*' \
        '* ms  the same source is built again*'
    oclmux report --json r | jq '.time | .building_ns + .transfers_ns + .waiting_ns + .launching_ns + .other_calls_ns + .host_ns' >sum
    oclmux report --json r | jq .elapsed_ns | diff sum -
}

# bats test_tags=real
@test "namesakes, sizes, ranges, buffers and the peak of memory each have their figures" {
    real pocl
    oclmux record -o r --device-time client frames
    oclmux report --json r | jq -c '(.kernels | sort_by(.program)[] | [.name, .program, .launches, .global, .local]),
        (.ranges[] | [.name, .count, .launches, .transfers, .device_ns > 0]),
        (.transfer_sites[] | [.buffer, .direction, .count, .bytes]), .peak_memory_bytes,
        (.steady_state | [.commands, .start_up_ns > 0, .busy_share > 0])'
    prints - <<'END'
        ["advance",2,32,[1024],[]]
        ["advance",3,640,[64,1],[16,1]]
        ["frame",32,672,32,true]
        ["refine",32,640,0,true]
        ["mem#4","device to host",32,128]
        3153920
        [702,true,true]
END
    oclmux report r | grep -o 'advance of.*' | sort
    prints 'advance of program#2, 1024' 'advance of program#3, 64x1 by 16x1'
    oclmux report r | grep -c ' more, which --all shows'
    oclmux report --all r | exits 1 grep ' more, which'
    prints 1
}

# bats test_tags=real
@test "a window is a named range or a time, and an idle gap has its cause" {
    real pocl
    oclmux record -o r --device-time client frames
    oclmux report --json --range refine r | jq -c '[.builds, [.kernels[].launches], .transfers, .devices[0].timed]'
    prints '[0,[640],[],640]'
    exits 1 oclmux report --range nothing r
    exits 1 oclmux report --from 9999 r
    prints --stderr 'oclmux: r has no range named nothing*' 'oclmux: r ends after *, before --from'
    oclmux record -o p --device-time client pause
    oclmux report --json p >all.json
    jq -r '.idle_gaps[0].cause' all.json
    prints 'the host ran its own code for *, most before clEnqueueWriteBuffer by *'
    middle=$(jq '.idle_gaps[0] | (.start_ns + .ns / 2) / 1e6 | floor / 1e3' all.json)
    oclmux report --json --from "$middle" p | jq -c '[.builds, .kernels, .transfers[0].count]'
    oclmux report --json --from 0 --to "$middle" p | jq -c '[.builds, .kernels[0].launches, .transfers]'
    prints '[0,[],1]' '[1,1,[]]'
}

@test "two recordings are compared, and what is the same is within noise" {
    mock a
    oclmux record -o before --device-time client waits_between one_group
    oclmux record -o after --device-time client waits_between
    oclmux report --json before after | jq -c '.kernels[] | [.name, .verdict, .before.count, .after.count]'
    oclmux report --json after before | jq -r '.kernels[].verdict'
    oclmux report --json before before | jq -c '[.time[], .kernels[], .calls[] | .verdict] | unique'
    prints '["scale","faster",3232,32]' slower '["within noise"]'
    oclmux record -o other --device-time client small_writes
    oclmux report before other | grep -E 'scale|mem#'
    prints '   32.3 ms *gone *3232 to 0  scale' '*new *0 to 32  mem#1, host to device, by *'
}

@test "each rank's device is named, and findings name their ranks" {
    mock a gpus=2 cpus=0 pci=3b,5e
    for rank in 0 1; do
        SLURM_PROCID=$rank SLURM_LOCALID=$rank SLURM_JOB_ID=1 oclmux record -o r --bind rank --inject clCreateBuffer:-61:5 client waits_between mangled
    done
    oclmux report --json r 2>/dev/null >report.json
    jq -r '(.ranks | sort_by(.rank)[].devices[]), (.devices | length), (.findings[0].ranks | map(.rank) | tostring)' report.json
    prints 'a-0 (device 0, pci:0000:3b:00.0, uuid:3b*)' 'a-1 (device 1, pci:0000:5e:00.0, uuid:5e*)' 2 '[0,1]'
    SLURM_PROCID=5 exits 1 oclmux check -o 'found/%r-%h' client double_release
    grep -m 1 '^  on ' "found/5-$(hostname)"
    prints "  on rank 5 ($(hostname))"
}
